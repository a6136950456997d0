package org.fabtally.peers;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The script, on a machine that has no peers and whose apt is a stand-in, so that no network is needed. */
class FetchPeersTest {
    private static final Path SCRIPT = Path.of(System.getProperty("fabtally.checkout"), "scripts", "fetch-peers");

    private final Scratch scratch = new Scratch();
    private final Path folder = scratch.path();

    @AfterEach
    void removeFolder() {
        scratch.close();
    }

    @BeforeEach
    void provideOnlyBasicTools() throws IOException {
        Files.createDirectory(folder.resolve("bin"));
        for (String tool : List.of(
                "bash", "sed", "realpath", "dirname", "mkdir", "rm", "mv", "flock", "id", "touch", "tail", "chmod")) {
            Files.createSymbolicLink(folder.resolve("bin").resolve(tool), Peers.require(tool));
        }
    }

    @Test
    void aFailedRunLeavesNoGroupAndTheNextOneMendsIt() throws IOException {
        tool("apt-get", "echo 'no route to the mirror'; exit 100");
        tool(
                "dpkg-deb",
                "mkdir -p \"$3/usr/bin\"; touch \"$3/usr/bin/shellcheck\"; chmod +x \"$3/usr/bin/shellcheck\"");

        PeerProcess.Result failed = fetch("shellcheck");
        assertThat(failed.exitStatus()).isOne();
        assertThat(failed.err()).contains("no route to the mirror", "could not get shellcheck");
        assertThat(folder.resolve("peers/shellcheck")).doesNotExist();

        Files.createDirectories(folder.resolve("peers/.work/shellcheck/left-by-a-killed-run"));
        tool("apt-get", "exit 0");
        assertThat(fetch("shellcheck").exitStatus()).isZero();
        assertThat(folder.resolve("peers/shellcheck/usr/bin/shellcheck")).isExecutable();
        assertThat(folder.resolve("peers/shellcheck/left-by-a-killed-run")).doesNotExist();
        assertThat(folder.resolve("peers/.work")).doesNotExist();

        tool("apt-get", "exit 100");
        assertThat(fetch("shellcheck")).isEqualTo(new PeerProcess.Result(0, "", ""));
    }

    @Test
    void aMachineWithoutAptIsToldWhatToInstall() {
        PeerProcess.Result result = fetch("victoria-metrics");

        assertThat(result.exitStatus()).isOne();
        assertThat(result.err()).contains("cannot get victoria-metrics without apt-get");
    }

    @Test
    void anUnknownGroupIsWrongUsage() {
        PeerProcess.Result result = fetch("../elsewhere");

        assertThat(result.exitStatus()).isEqualTo(2);
        assertThat(result.err()).contains("no group '../elsewhere'", "groups: infiniband");
    }

    private void tool(String name, String body) throws IOException {
        Path file = Files.writeString(folder.resolve("bin").resolve(name), "#!/bin/sh\n" + body + "\n");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }

    private PeerProcess.Result fetch(String group) {
        ProcessBuilder command = new ProcessBuilder(SCRIPT.toString(), group);
        command.environment().put("PATH", folder.resolve("bin").toString());
        command.environment().put("FABTALLY_PEERS", folder.resolve("peers").toString());
        return PeerProcess.run(command);
    }
}
