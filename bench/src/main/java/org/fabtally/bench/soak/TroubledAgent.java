package org.fabtally.bench.soak;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.fabtally.agent.run.Agent;
import org.fabtally.agent.settings.Settings;
import org.fabtally.agent.settings.Site;
import org.fabtally.emulator.Capabilities;
import org.fabtally.emulator.EmulatedFabric;
import org.fabtally.emulator.blueprint.Blueprints;
import org.fabtally.transport.source.ChannelSources;

/** An agent on a fabric with recurring faults. It answers each line of input with a sample, and ends with its input. */
public final class TroubledAgent {
    private TroubledAgent() {}

    /** @param arguments the settings file, the fabric, and the faults' period in milliseconds */
    public static void main(String[] arguments) {
        Settings settings = Settings.load(Site.of(null, arguments[0], Map.of()), Map.of());
        EmulatedFabric fabric = new EmulatedFabric(Blueprints.load(arguments[1]), 1, System::nanoTime);
        // A few nodes have narrow error counters, and one needs its traffic counters cleared all the time.
        fabric.nodes().subList(1, 40).forEach(node -> node.setCapabilities(Capabilities.EXTENDED));
        fabric.nodes().get(1).setCapabilities(Capabilities.NARROW);
        fabric.network().loseReplies(0.0005).lateReplies(0.0002).duplicateReplies(0.0002);
        new Faults(fabric, Duration.ofMillis(Long.parseLong(arguments[2])), 1).start();
        CompletableFuture<Object> stop = new CompletableFuture<>();
        Thread sampler = new Thread(() -> answer(settings.dataDirectory(), stop), "sampler");
        sampler.setDaemon(true);
        new Agent(settings, 0, stop).run(() -> ChannelSources.relayed(fabric.attach()), sampler::start);
    }

    private static void answer(Path data, CompletableFuture<Object> stop) {
        System.out.println("serving");
        try (BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))) {
            for (String name = in.readLine(); name != null; name = in.readLine()) {
                Sample sample = Gauge.read(data);
                Gauge.describeMemory(data.resolveSibling(""), name);
                System.out.println(sample.line());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            stop.complete("the input ended");
        }
    }
}
