package org.fabtally.agent.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.fabtally.peers.PeerProcess;
import org.fabtally.peers.Peers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WholeFileTest {
    @TempDir
    Path folder;

    /** Writes, says so, and commits at the end of its input unless told to wait for a signal. */
    static final class Writer {
        public static void main(String[] args) throws IOException, InterruptedException {
            try (WholeFile file = WholeFile.open(Path.of(args[0]))) {
                file.stream().write("rows\n".getBytes(UTF_8));
                System.err.println("written");
                if (args.length > 1) {
                    Thread.currentThread().join();
                }
                file.commit();
            }
        }
    }

    @Test
    void theOldFileStaysUntilTheNewOneIsWhole() throws IOException {
        Path path = Files.writeString(folder.resolve("out.csv"), "old");
        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rw-------"));
        try (WholeFile file = WholeFile.open(path)) {
            file.stream().write("half".getBytes(UTF_8));
        }
        assertThat(path).hasContent("old");
        assertThat(files()).containsExactly(path);

        write(path, "new");
        assertThat(path).hasContent("new");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
                .isEqualTo("rw-------");
        assertThat(files()).containsExactly(path);
    }

    @Test
    void aLinkIsFollowedNotReplaced() throws IOException {
        Path link = Files.createSymbolicLink(folder.resolve("latest.csv"), Path.of("march.csv"));
        write(link, "rows");
        assertThat(link).isSymbolicLink();
        assertThat(folder.resolve("march.csv")).hasContent("rows");
    }

    @Test
    void aSignalLeavesNothing() throws IOException {
        List<String> words = Peers.java(Writer.class, folder.resolve("out.csv").toString(), "wait");
        try (PeerProcess writer = PeerProcess.start(Peers.command(words))) {
            writer.err().await("written");
            assertThat(files()).hasSize(1);
            writer.terminate();
        }
        assertThat(files()).isEmpty();
    }

    @Test
    void standardOutputIsWrittenInPlaceEvenWhenItIsAFile() throws IOException {
        Path log = Files.writeString(folder.resolve("log"), "before\n");
        PeerProcess.run(Peers.command(Peers.java(Writer.class, "/dev/stdout"))
                        .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile())))
                .successfulOut();
        assertThat(log).hasContent("before\nrows\n");
    }

    @Test
    void aNamedPipeIsWrittenInPlace() throws IOException {
        Path pipe = folder.resolve("pipe");
        PeerProcess.run(Peers.command("mkfifo", pipe.toString())).successfulOut();
        try (PeerProcess reader = PeerProcess.start(Peers.command("cat", pipe.toString()))) {
            write(pipe, "rows");
            assertThat(reader.finish().successfulOut()).isEqualTo("rows");
        }
    }

    @Test
    void whatCannotBeWrittenIsExplained() {
        assertThatThrownBy(() -> write(folder, "")).hasMessageContaining("it is a directory");
        assertThatThrownBy(() -> write(folder.resolve("no/out.csv"), "")).hasMessageContaining("does not exist");
    }

    private static void write(Path path, String text) throws IOException {
        try (WholeFile file = WholeFile.open(path)) {
            file.stream().write(text.getBytes(UTF_8));
            file.commit();
        }
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.toList();
        }
    }
}
