package org.fabtally.bench.scale;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** What the kernel says of one process. */
record Proc(long pid) {
    private static final double TICKS_PER_SECOND = 100;
    private static final double KIB_PER_MIB = 1024;
    private static final int USER_TICKS_FIELD = 11;
    private static final int THREAD_NAME_LENGTH = 15;

    /** Seconds of CPU: of the whole process, threads that have ended included, and of the living ones by name. */
    record Cpu(double total, Map<String, Double> byThread) {
        Cpu since(Cpu before) {
            Map<String, Double> used = new HashMap<>(byThread);
            used.replaceAll((name, seconds) -> seconds - before.byThread.getOrDefault(name, 0.0));
            return new Cpu(total - before.total, used);
        }

        /** Throws if one of them does not exist, so that a renamed thread cannot pass for an idle one. */
        double of(String... threads) {
            double sum = 0;
            for (String thread : threads) {
                Double seconds = byThread.get(thread.substring(0, Math.min(thread.length(), THREAD_NAME_LENGTH)));
                if (seconds == null) {
                    throw new IllegalStateException("There is no thread " + thread + " among " + byThread.keySet());
                }
                sum += seconds;
            }
            return sum;
        }

        double ofEmulator() {
            return of("fabtally-emulator");
        }

        double ofCompilers() {
            return of("C1 CompilerThread", "C2 CompilerThread");
        }
    }

    Cpu cpu() throws IOException {
        Map<String, Double> byThread = new HashMap<>();
        try (DirectoryStream<Path> threads = Files.newDirectoryStream(file("task"))) {
            for (Path thread : threads) {
                try {
                    String stat = Files.readString(thread.resolve("stat"));
                    byThread.merge(
                            stat.substring(stat.indexOf('(') + 1, stat.lastIndexOf(')')), seconds(stat), Double::sum);
                } catch (NoSuchFileException ended) {
                    // Its time is still in the total.
                }
            }
        }
        return new Cpu(seconds(Files.readString(file("stat"))), byThread);
    }

    /** Leaves out the mapped pages of files under a directory. */
    double residentMib(Path aside) throws IOException {
        double sum = 0;
        boolean counts = true;
        for (String line : Files.readAllLines(file("smaps"))) {
            if (!Character.isUpperCase(line.charAt(0))) {
                counts = !line.contains(aside + "/");
            } else if (counts && line.startsWith("Rss:")) {
                sum += mib(line);
            }
        }
        return sum;
    }

    /** The kernel's high-water mark, which no brief peak escapes. It includes every mapped page. */
    double peakMib() throws IOException {
        return mib(Files.readAllLines(file("status")).stream()
                .filter(line -> line.startsWith("VmHWM:"))
                .findFirst()
                .orElseThrow());
    }

    private Path file(String name) {
        return Path.of("/proc", Long.toString(pid), name);
    }

    private static double mib(String line) {
        return Long.parseLong(line.replaceAll("\\D", "")) / KIB_PER_MIB;
    }

    private static double seconds(String stat) {
        String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
        return (Long.parseLong(fields[USER_TICKS_FIELD]) + Long.parseLong(fields[USER_TICKS_FIELD + 1]))
                / TICKS_PER_SECOND;
    }
}
