package org.fabtally.agent.cli;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.fabtally.agent.run.Agent;
import org.fabtally.agent.run.Directories;
import org.fabtally.agent.settings.Setting;
import org.fabtally.agent.settings.Settings;
import org.fabtally.agent.settings.Site;
import org.fabtally.emulator.EmulatedFabric;
import org.fabtally.emulator.EmulatedPort;
import org.fabtally.emulator.blueprint.Blueprints;
import org.fabtally.model.Counter;
import org.fabtally.transport.source.ChannelSources;

/**
 * Runs the query commands against a small emulated fabric, stopped and live, in a scratch directory. The launcher
 * archives the classes that this loads, which halves the time that a command takes to start.
 */
public final class Rehearsal {
    private static final List<String> QUERIES = List.of(
            "check",
            "check --from -1d",
            "check --format json",
            "status",
            "status --format json",
            "sweeps --from -1h",
            "events --format csv",
            "topology",
            "counters lid:1",
            "history lid:1:1",
            "top --by errors --to now",
            "top --format json",
            "top --help",
            "counters nothing");

    private Rehearsal() {}

    public static void main(String[] args) throws IOException {
        Main.prepareProcess();
        Path scratch = Files.createTempDirectory(Path.of(args[0]), "rehearsal");
        try {
            Path file = Files.writeString(scratch.resolve("settings.toml"), "data = 'data'\ninterval = '10ms'\n");
            Settings settings = Settings.load(
                    Site.of(null, file.toString(), Map.of()),
                    Map.of(Setting.LISTEN, "off", Setting.LOG_LEVEL, "error"));
            new Agent(settings, 3, new CompletableFuture<>())
                    .run(() -> ChannelSources.relayed(faultyFabric().attach()), () -> askAll(file));
            askAll(file);
        } finally {
            Directories.remove(scratch);
        }
        System.exit(0);
    }

    /** So that a check has findings to describe. */
    private static EmulatedFabric faultyFabric() {
        EmulatedFabric fabric = new EmulatedFabric(Blueprints.fatTree(2), 1, System::nanoTime);
        EmulatedPort port = fabric.port(fabric.localPort());
        port.setCounterRate(Counter.SYMBOL_ERROR, 100_000);
        port.setWaitShare(0.9);
        return fabric;
    }

    private static void askAll(Path settingsFile) {
        Terminal real = Terminal.ofProcess();
        Terminal quiet =
                new Terminal(OutputStream.nullOutputStream(), real.err(), Map.of(), real.zone(), real.width(), false);
        for (String query : QUERIES) {
            List<String> words = new ArrayList<>(List.of(query.split(" ")));
            words.add("--config=" + settingsFile);
            Main.run(quiet, words.toArray(String[]::new));
        }
    }
}
