package org.fabtally.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.fabtally.peers.PeerProcess;
import org.fabtally.peers.SimulatedFabric;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The real {@code ./fabtally}, through a link and from another directory. It builds the checkout if it must. */
@Timeout(value = 900, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LauncherTest {
    private static final Path CHECKOUT = Path.of(System.getProperty("fabtally.checkout"));

    @TempDir
    static Path elsewhere;

    private static Path link;

    @BeforeAll
    @Timeout(900)
    static void build() throws IOException, InterruptedException {
        link = Files.createSymbolicLink(elsewhere.resolve("a link"), CHECKOUT.resolve("fabtally"));
        Path log = elsewhere.resolve("build.log");
        Process first = launcher("--version")
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        assertThat(first.waitFor()).as(Files.readString(log)).isZero();
        assertThat(Files.readString(log)).containsPattern("fabtally \\d+\\.\\d+\\.\\d+\n$");
    }

    @Test
    void theDemosCommandsWorkAsPastedAndItLeavesNothingBehind(@TempDir Path parent) throws IOException {
        Path temporary = Files.createDirectory(parent.resolve("it's a place"));
        ProcessBuilder demo = launcher("demo", "--listen=off");
        demo.environment().put("TMPDIR", temporary.toString());
        try (PeerProcess running = PeerProcess.start(demo)) {
            List<String> commands = running.out()
                    .await("Ctrl-C")
                    .lines()
                    .filter(line -> line.startsWith("  ") && line.contains("--data"))
                    .toList();
            assertThat(commands).hasSizeGreaterThan(4);
            for (String command : commands) {
                PeerProcess.Result answer =
                        PeerProcess.run(new ProcessBuilder("sh", "-c", command).directory(parent.toFile()));
                assertThat(answer.out().lines()).as(command + answer.err()).hasSizeGreaterThan(2);
                if (command.contains(" check ")) {
                    // Unknown only when this machine is so loaded that the demo misses three sweeps.
                    assertThat(answer.exitStatus()).isIn(2, 3);
                    assertThat(answer.out()).contains(" flapping: ", " errors: ", " slow: ", " congested: ");
                } else {
                    assertThat(answer.exitStatus()).as(command + answer.err()).isZero();
                }
            }

            Path process = Path.of("/proc/" + running.pid());
            assertThat(Files.readSymbolicLink(process.resolve("exe"))).hasFileName("java");
            assertThat(Files.readAllLines(process.resolve("maps")))
                    .filteredOn(
                            line -> line.matches(".*(rocksdbjni.*\\.so|netty.*\\.so|jnidispatch|jna\\d|jffi.*\\.so).*"))
                    .isNotEmpty()
                    .allMatch(line -> line.contains("/native/") && !line.contains("(deleted)"));

            PeerProcess.Result ended = running.terminate();
            assertThat(ended.exitStatus()).as(ended.err()).isZero();
            assertThat(ended.err()).doesNotContainPattern("(?m)^WARNING|VM warning|Exception");
        }
        assertThat(temporary).isEmptyDirectory();
    }

    @Test
    void itCollectsThroughLibibumadUnderThePreloadLibraryAndRemembersThePort(@TempDir Path data) {
        String topology = "Switch 4 \"leaf\"\n[1] \"host\"[1]\n\nHca 1 \"host\"\n[1] \"leaf\"[1]\n";
        try (SimulatedFabric ibsim = SimulatedFabric.start(topology).withOpenSm()) {
            PeerProcess.run(ibsim.preloaded(List.of(
                            link.toString(),
                            "run",
                            "--sweeps=2",
                            "--interval=100ms",
                            "--listen=off",
                            "--data=" + data)))
                    .successfulOut();
        }
        assertThat(data.resolve("local-port")).content().startsWith("0x");
        PeerProcess.Result query = PeerProcess.run(launcher("counters", "host", "--data=" + data));
        assertThat(query.successfulOut()).contains("leaf:1", "symbol_error");
        assertThat(query.err().lines())
                .as("nothing from the launcher or the JVM")
                .allMatch(line -> line.endsWith("old: no agent is running."));
    }

    @Test
    void argumentsAreUtf8WhateverTheLocale() {
        // The shell makes the bytes, since this JVM's own locale may not allow them in an argument.
        ProcessBuilder shell =
                launcher().command("sh", "-c", "\"$0\" \"$(printf 'st\\303\\244tus')\"", link.toString());
        assertThat(PeerProcess.run(shell).err())
                .isEqualTo("fabtally: There is no command 'stätus'. Did you mean 'status'?\n");
    }

    /** In a checkout of its own, whose build step and Java are scripts: only the launcher's decisions are under test. */
    @Test
    void itBuildsOnlyWhenSourcesChangeAndPreloadsOnlyTheJvm(@TempDir Path checkout) throws IOException {
        Files.createDirectory(checkout.resolve("scripts"));
        for (String file : List.of(
                "fabtally",
                "scripts/launcher-java",
                "scripts/launcher-options",
                "scripts/launcher-checkout",
                "scripts/Unbundle.java")) {
            Files.copy(CHECKOUT.resolve(file), checkout.resolve(file));
        }
        Path source = script(checkout.resolve("agent/src/main/Any.java"), "");
        script(checkout.resolve("pom.xml"), "");
        script(checkout.resolve("agent/pom.xml"), "");
        script(
                checkout.resolve("scripts/launcher-build"),
                "echo \"built [${LD_PRELOAD-}]\"; mkdir \"$1\"; touch \"$1/complete\"");
        script(checkout.resolve("jdk/bin/java"), "echo \"[$LD_PRELOAD] $*\"");
        script(checkout.resolve("jdk/bin/javac"), "");
        Files.writeString(checkout.resolve("jdk/release"), "JAVA_VERSION=\"25.0.1\"\n");
        ProcessBuilder launcher =
                new ProcessBuilder("sh", checkout.resolve("fabtally").toString(), "run");
        launcher.environment().put("JAVA_HOME", checkout.resolve("jdk").toString());
        launcher.environment().put("LD_PRELOAD", "libm.so.6");
        launcher.environment().put("FABTALLY_JAVA_OPTS", "-Xmx1g -XX:+UseG1GC");

        PeerProcess.Result first = PeerProcess.run(launcher);
        assertThat(first.err()).isEqualTo("built []\n");
        assertThat(first.out())
                .startsWith("[libm.so.6] ")
                .contains("-Xmx1g", "--sun-misc-unsafe-memory-access")
                .doesNotContain("UseSerialGC", "TieredStopAtLevel");
        assertThat(PeerProcess.run(launcher).err()).isEmpty();
        Files.setLastModifiedTime(source, FileTime.from(Instant.now().plusSeconds(3600)));
        assertThat(PeerProcess.run(launcher).err()).isEqualTo("built []\n");
        assertThat(PeerProcess.run(launcher).err()).isEmpty();
        try (Stream<Path> builds = Files.list(checkout.resolve(".build"))) {
            assertThat(builds.filter(Files::isDirectory)).hasSize(2);
        }
    }

    private static Path script(Path file, String body) throws IOException {
        Files.createDirectories(file.getParent());
        Files.writeString(file, "#!/bin/sh\n" + body + "\n");
        return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }

    private static ProcessBuilder launcher(String... arguments) {
        List<String> words = new ArrayList<>(List.of(link.toString()));
        words.addAll(List.of(arguments));
        ProcessBuilder launcher = new ProcessBuilder(words).directory(elsewhere.toFile());
        launcher.environment().put("LC_ALL", "POSIX");
        launcher.environment().keySet().removeIf(name -> name.endsWith("_OPTIONS"));
        return launcher;
    }
}
