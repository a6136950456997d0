package org.fabtally.bench.soak;

import com.sun.jna.Function;
import com.sun.jna.Structure;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.EnumMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.ObjectName;

/** Measures this process and a data directory. */
final class Gauge {
    private static final double KIB = 1024;
    private static final double MIB = 1024 * 1024;
    private static final Path SELF = Path.of("/proc/self");
    private static final Pattern ADDRESS = Pattern.compile("0x(\\p{XDigit}{16})");
    private static final Pattern COMMITTED =
            Pattern.compile("Total: .*?committed=(\\d+)KB.*?Java Heap \\(.*?committed=(\\d+)KB", Pattern.DOTALL);

    /** glibc's {@code struct mallinfo2}. */
    @Structure.FieldOrder("fields")
    public static final class MallocInfo extends Structure implements Structure.ByValue {
        private static final int MAPPED_BYTES = 4;
        private static final int USED_BYTES = 7;

        public long[] fields = new long[10];
    }

    private Gauge() {}

    static Sample read(Path data) throws IOException {
        Map<Level, Double> levels = new EnumMap<>(Level.class);
        // Before the collection, which would close what was left to a cleaner.
        levels.put(Level.DESCRIPTORS, entries("fd"));
        levels.put(Level.THREADS, entries("task"));
        levels.put(Level.MAPPINGS, (double)
                Files.readAllLines(SELF.resolve("maps")).size());
        addDisk(data, levels);
        levels.put(Level.HEAP, liveHeapMib());
        levels.put(Level.JVM_NATIVE, trackedMib());
        levels.put(Level.MALLOC, mallocMib());
        levels.put(Level.ANONYMOUS, anonymousMib());
        return new Sample(levels);
    }

    /** Where the memory is, for finding what has grown between two samples. */
    static void describeMemory(Path folder, String sample) throws IOException {
        Files.writeString(folder.resolve("memory-" + sample + ".txt"), nativeSummary() + histogram());
    }

    /** Live objects by class. Taking it collects the whole heap. */
    private static String histogram() {
        return diagnose("gcClassHistogram");
    }

    private static String nativeSummary() {
        return diagnose("vmNativeMemory", "summary");
    }

    /** The sum of the objects: the heap's own figure moves with how they happen to be packed. */
    private static double liveHeapMib() {
        String histogram = histogram().strip();
        return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1)) / MIB;
    }

    private static double entries(String folder) throws IOException {
        try (Stream<Path> entries = Files.list(SELF.resolve(folder))) {
            return (double) entries.count();
        }
    }

    private static double trackedMib() {
        Matcher kib = COMMITTED.matcher(nativeSummary());
        return kib.find() ? (Long.parseLong(kib.group(1)) - Long.parseLong(kib.group(2))) / KIB : Double.NaN;
    }

    /** It includes RocksDB's, which the JVM does not track. */
    private static double mallocMib() {
        try {
            MallocInfo info =
                    (MallocInfo) Function.getFunction("c", "mallinfo2").invoke(MallocInfo.class, new Object[0]);
            return (info.fields[MallocInfo.MAPPED_BYTES] + info.fields[MallocInfo.USED_BYTES]) / MIB;
        } catch (UnsatisfiedLinkError olderLibrary) {
            return Double.NaN;
        }
    }

    private static double anonymousMib() throws IOException {
        LongSummaryStatistics heap = ADDRESS.matcher(diagnose("gcHeapInfo"))
                .results()
                .mapToLong(address -> Long.parseUnsignedLong(address.group(1), 16))
                .summaryStatistics();
        List<String> lines = Files.readAllLines(SELF.resolve("smaps"));
        long kib = 0;
        boolean inHeap = false;
        for (String line : lines) {
            if (!Character.isUpperCase(line.charAt(0))) {
                long start = Long.parseUnsignedLong(line.substring(0, line.indexOf('-')), 16);
                inHeap = start >= heap.getMin() && start < heap.getMax();
            } else if (!inHeap && line.startsWith("Anonymous:")) {
                kib += Long.parseLong(line.replaceAll("\\D", ""));
            }
        }
        return kib / KIB;
    }

    private static void addDisk(Path data, Map<Level, Double> levels) throws IOException {
        List.of(Level.TABLES, Level.JOURNAL, Level.MANIFEST, Level.OTHER_FILES, Level.FILES)
                .forEach(level -> levels.put(level, 0.0));
        Files.walkFileTree(data, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                levels.merge(partOf(data.relativize(file).toString()), attributes.size() / MIB, Double::sum);
                levels.merge(Level.FILES, 1.0, Double::sum);
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException e) throws IOException {
                return e instanceof NoSuchFileException ? FileVisitResult.CONTINUE : super.visitFileFailed(file, e);
            }
        });
    }

    private static Level partOf(String name) {
        if (name.startsWith("journal/")) {
            return Level.JOURNAL;
        }
        return name.endsWith(".sst") ? Level.TABLES : name.contains("MANIFEST") ? Level.MANIFEST : Level.OTHER_FILES;
    }

    /** What {@code jcmd} would print. */
    private static String diagnose(String operation, String... arguments) {
        try {
            boolean bare = operation.equals("gcHeapInfo");
            return (String) ManagementFactory.getPlatformMBeanServer()
                    .invoke(
                            new ObjectName("com.sun.management:type=DiagnosticCommand"),
                            operation,
                            bare ? new Object[0] : new Object[] {arguments},
                            bare ? new String[0] : new String[] {String[].class.getName()});
        } catch (JMException e) {
            throw new IllegalStateException("this JVM has no " + operation, e);
        }
    }
}
