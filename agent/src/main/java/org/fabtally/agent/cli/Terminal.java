package org.fabtally.agent.cli;

import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Map;
import org.fabtally.agent.api.ClientGoneException;
import org.fabtally.agent.text.LocalZone;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.text.Printable;

/**
 * What a command has of the outside world.
 *
 * @param out for results; buffered, and flushed when the command ends
 * @param err for messages and progress
 * @param interactive whether {@code err} is a terminal, where progress can be drawn
 */
public record Terminal(
        OutputStream out,
        PrintStream err,
        Map<String, String> environment,
        ZoneId zone,
        int width,
        boolean interactive) {
    private static final int DEFAULT_WIDTH = 100;

    static Terminal ofProcess() {
        // Java cannot ask a terminal for its size, so the launcher does.
        String columns = System.getProperty("fabtally.columns", System.getenv().getOrDefault("COLUMNS", ""));
        PrintStream err = new PrintStream(new FileOutputStream(FileDescriptor.err), true, StandardCharsets.UTF_8);
        String errTarget = targetOf(2);
        return new Terminal(
                new BufferedOutputStream(new StandardOutput(), 1 << 16),
                err,
                System.getenv(),
                LocalZone.ofProcess(err::println),
                columns.matches("[1-9]\\d{0,3}") ? Integer.parseInt(columns) : DEFAULT_WIDTH,
                errTarget.startsWith("/dev/pts/") || errTarget.startsWith("/dev/tty"));
    }

    /** Prints a message on standard error, each of its lines made printable. */
    public void say(String message) {
        message.lines().forEach(line -> err.println(Printable.of(line)));
    }

    private static String targetOf(int descriptor) {
        try {
            return Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor))
                    .toString();
        } catch (IOException closed) {
            return "";
        }
    }

    /** Tells a reader that has had enough, as {@code head} has, from a write that failed. */
    private static final class StandardOutput extends OutputStream {
        private final OutputStream stream = new FileOutputStream(FileDescriptor.out);

        @Override
        public void write(int b) {
            write(new byte[] {(byte) b}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            try {
                stream.write(bytes, offset, length);
            } catch (IOException e) {
                String target = targetOf(1);
                if (target.startsWith("pipe:")
                        || target.startsWith("socket:")
                        || "Broken pipe".equals(e.getMessage())) {
                    throw new ClientGoneException();
                }
                throw new FabtallyException("Cannot write the output, so it is incomplete: " + e.getMessage() + ".", e);
            }
        }
    }
}
