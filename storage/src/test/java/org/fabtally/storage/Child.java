package org.fabtally.storage;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A JVM that runs a test's main class. Its errors come among its lines. */
final class Child implements AutoCloseable {
    private final Process process;
    private final BufferedReader out;
    private final StringBuilder transcript = new StringBuilder();

    /** @param scratch takes the native library, which a killed JVM would leave in the temporary directory */
    Child(List<String> wrapper, Path scratch, Class<?> main, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(wrapper);
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.add("@" + System.getProperty("fabtally.checkout") + "/config/jvm-access.options");
        command.addAll(List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().put("ROCKSDB_SHAREDLIB_DIR", scratch.toString());
        process = builder.start();
        out = process.inputReader(StandardCharsets.UTF_8);
    }

    long pid() {
        return process.pid();
    }

    /** Null at the end. */
    String nextLine() throws IOException {
        String line = out.readLine();
        transcript.append(line).append('\n');
        return line;
    }

    void await(String start) throws IOException {
        for (String line = nextLine(); line == null || !line.startsWith(start); line = nextLine()) {
            if (line == null) {
                throw new AssertionError("It ended without saying '" + start + "':\n" + transcript);
            }
        }
    }

    String transcript() {
        return transcript.toString();
    }

    /** SIGKILL. What it printed can still be read. */
    void kill() {
        process.toHandle().destroyForcibly();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
