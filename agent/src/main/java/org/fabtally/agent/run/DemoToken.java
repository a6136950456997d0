package org.fabtally.agent.run;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Map;
import org.fabtally.agent.settings.Setting;
import org.jspecify.annotations.Nullable;

/** A control token that lasts as long as a demo, and that the address of its page carries. */
public final class DemoToken implements AutoCloseable {
    private final String fragment;
    private final @Nullable FileChannel unnamedFile;

    private DemoToken(String fragment, @Nullable FileChannel unnamedFile) {
        this.fragment = fragment;
        this.unnamedFile = unnamedFile;
    }

    /** Sets {@code token_file}, unless the flags have one, whose token is then not shown. */
    public static DemoToken addTo(Map<Setting, String> flags) throws IOException {
        if (flags.containsKey(Setting.TOKEN_FILE)) {
            return new DemoToken("", null);
        }
        byte[] random = new byte[16];
        new SecureRandom().nextBytes(random);
        String token = HexFormat.of().formatHex(random);
        // The file loses its name at once and is read through its descriptor, so even a kill leaves nothing behind.
        Path file = Files.createTempFile("fabtally-demo-", ".token").toRealPath();
        try {
            FileChannel open = FileChannel.open(Files.writeString(file, token + "\n"));
            flags.put(Setting.TOKEN_FILE, descriptorOf(file).toString());
            return new DemoToken("#token=" + token, open);
        } finally {
            Files.delete(file);
        }
    }

    private static Path descriptorOf(Path file) throws IOException {
        try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(Path.of("/proc/self/fd"))) {
            for (Path descriptor : descriptors) {
                try {
                    if (Files.readSymbolicLink(descriptor).equals(file)) {
                        return descriptor;
                    }
                } catch (NoSuchFileException closedMeanwhile) {
                    // Another thread's.
                }
            }
        }
        throw new NoSuchFileException(file.toString(), null, "it is not among this process's open files");
    }

    /** For the end of the page's address. A browser sends it to no server and in no referrer. */
    public String fragment() {
        return fragment;
    }

    @Override
    public void close() throws IOException {
        if (unnamedFile != null) {
            unnamedFile.close();
        }
    }
}
