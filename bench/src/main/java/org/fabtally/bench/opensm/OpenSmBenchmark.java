package org.fabtally.bench.opensm;

import static org.fabtally.bench.store.Scorecard.figure;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.fabtally.agent.collect.settings.CollectorSettings;
import org.fabtally.bench.store.Scorecard;
import org.fabtally.model.FabtallyException;
import org.fabtally.peers.Peers;
import org.fabtally.peers.SimulatedFabric;

/** fabtally beside OpenSM's PerfMgr, {@code ibqueryerrors} and {@code ibnetdiscover}, all on one ibsim. */
public final class OpenSmBenchmark {
    private static final int ROUNDS = 10;
    private static final int DISCOVERIES = 10;
    private static final int SMPS_IN_FLIGHT = CollectorSettings.DEFAULTS.smpWindow();
    private static final double TIME_SHARE_MAX = 0.65;
    private static final double CPU_SHARE_MAX = 0.6;

    private OpenSmBenchmark() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        try {
            if (arguments.length != 1) {
                throw new FabtallyException("Give one topology: a file of ibnetdiscover's output, or fat-tree:RADIX.");
            }
            for (String program : List.of("ibsim", "opensm", "ibqueryerrors", "ibnetdiscover")) {
                if (Peers.find(program).isEmpty()) {
                    throw new FabtallyException(program + " is missing. Install it, or run scripts/fetch-peers.");
                }
            }
            System.exit(
                    DeepQueues.areInForce() ? run(arguments[0]) : DeepQueues.rerun(OpenSmBenchmark.class, arguments));
        } catch (FabtallyException e) {
            System.err.println("bench/run: " + e.getMessage());
            System.exit(2);
        }
    }

    private static int run(String topology) throws IOException, InterruptedException {
        try (SimulatedFabric fabric = Simulators.start(topology)) {
            System.err.println("OpenSM is bringing the subnet up.");
            Rivals rivals = Rivals.start(fabric);
            System.err.println("Taking " + ROUNDS + " rounds of sweeps.");
            Rounds rounds = Rounds.run(rivals, ROUNDS);
            Scorecard card = new Scorecard("Median", "fabtally", "OpenSM's PerfMgr", "infiniband-diags", "Ratio");
            addSweeps(card, rounds);
            addDiscovery(card, rivals);
            int status = card.print(figure(
                    "%s on ibsim: %,d ports read, %d rounds %d s apart.",
                    Path.of(topology).getFileName(), rounds.portsRead(), ROUNDS, rounds.intervalMs() / 1000));
            System.out.println(
                    "\nOpenSM reads unlinked ports too, and `ibqueryerrors` discovers the fabric on every run.");
            return status;
        }
    }

    private static void addSweeps(Scorecard card, Rounds rounds) {
        Cost ours = Cost.median(rounds.fabtally());
        Cost perfMgr = Cost.median(rounds.perfMgr());
        Cost diags = Cost.median(rounds.ibqueryerrors());
        addShare(card, "Time of a sweep", TIME_SHARE_MAX, ours.seconds(), perfMgr.seconds(), diags.seconds());
        addShare(card, "CPU per sweep", CPU_SHARE_MAX, ours.cpuSeconds(), perfMgr.cpuSeconds(), diags.cpuSeconds());
        card.addWithoutTarget(
                "Requests per sweep",
                figure("%,.0f", ours.requests()),
                figure("%,.0f", perfMgr.requests()),
                figure("%,.0f", diags.requests()),
                figure("%.2f of OpenSM", ours.requests() / perfMgr.requests()));
    }

    private static void addShare(
            Scorecard card, String name, double shareMax, double ours, double perfMgr, double diags) {
        card.add(
                ours <= shareMax * perfMgr,
                "at most " + shareMax,
                name,
                figure("%.2f s", ours),
                figure("%.2f s", perfMgr),
                figure("%.2f s (`ibqueryerrors`)", diags),
                figure("%.2f of OpenSM", ours / perfMgr));
    }

    /** Each of fabtally's discoveries is the first of a new JVM, as it is for a user. */
    private static void addDiscovery(Scorecard card, Rivals rivals) throws IOException {
        double[] ours = new double[DISCOVERIES];
        List<Cost> theirs = new ArrayList<>();
        for (int i = 0; i < DISCOVERIES; i++) {
            try (SimulatedAgent agent =
                    SimulatedAgent.start(rivals.fabric(), Duration.ofHours(1).toMillis())) {
                JsonNode status = agent.ask("status");
                ours[i] = status.requiredAt("/agent/discovery_ms").asDouble() / 1000;
            }
            theirs.add(rivals.ibnetdiscover(SMPS_IN_FLIGHT));
            System.err.println(
                    figure("Discovery %d: fabtally %.3f s; ibnetdiscover %s", i + 1, ours[i], theirs.get(i)));
        }
        double seconds = Cost.median(ours);
        double theirSeconds = Cost.median(theirs).seconds();
        card.add(
                seconds <= theirSeconds,
                "at most 1",
                "Discovery, " + SMPS_IN_FLIGHT + " SMPs in flight",
                figure("%.2f s", seconds),
                "",
                figure("%.2f s (`ibnetdiscover`)", theirSeconds),
                figure("%.2f", seconds / theirSeconds));
    }
}
