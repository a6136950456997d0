package org.fabtally.analysis.check;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import org.fabtally.analysis.check.BackPressure.Jam;
import org.fabtally.analysis.wait.Detail;
import org.fabtally.model.Counter;
import org.fabtally.model.SweepBlock;
import org.fabtally.model.Topology;
import org.fabtally.model.history.Increases;
import org.fabtally.model.history.Readings;
import org.fabtally.model.history.TimeRange;

/** Ports that wait for much of their time. Each jam is one finding, at the port where it starts. */
final class Congestion {
    private static final long WINDOW_MS = 10 * Words.MINUTE_MS;

    /** Short bursts of waiting are everyday life, so two sweeps must show this much more than ten minutes. */
    private static final double BURST_FACTOR = 2.5;

    private static final int PAST_WINDOWS_MAX = 12;
    private static final int PAST_BLOCKS_MAX = 8;
    private static final Counter WAIT = Counter.TRANSMIT_WAIT;

    private record Spell(int portId, TimeRange window, double share) {}

    private final Scene scene;
    private final Sheet sheet;
    private final double threshold;

    /** By port id, over the whole range. */
    private final double[] waitedMs;

    private final long[] elapsedMs;

    private final BitSet explained = new BitSet();
    private int followed;

    Congestion(Scene scene, Sheet sheet) {
        this.scene = scene;
        this.sheet = sheet;
        this.threshold = scene.settings.congestedShare();
        this.waitedMs = new double[scene.topology.portCount()];
        this.elapsedMs = new long[waitedMs.length];
        for (Cable cable : scene.cables) {
            for (int id : cable.ends()) {
                waitedMs[id] = waitedMs(scene.increases, id);
                elapsedMs[id] = scene.increases.elapsedMs(id);
            }
        }
    }

    void find() {
        long endMs = scene.endMs();
        long fromMs = scene.range.fromMs();
        TimeRange recent = new TimeRange(Math.max(fromMs, endMs - WINDOW_MS), endMs);
        double[] recentlyMs = judge(recent, threshold, Period.ONGOING, waitedMs);
        long burstFromMs = Math.min(endMs, scene.sweepsAgoMs(2));
        if (burstFromMs > recent.fromMs()) {
            judge(
                    new TimeRange(burstFromMs, endMs),
                    Math.min(0.9, BURST_FACTOR * threshold),
                    Period.ONGOING,
                    recentlyMs);
        }
        if (scene.withEnded && scene.range.lengthMs() > WINDOW_MS) {
            findEnded();
        }
    }

    /** The ports whose waiting over some longer time could fill this share of a window. */
    private BitSet suspects(double[] atMostMs, long windowMs, double share) {
        BitSet suspects = new BitSet();
        for (int id = 0; id < atMostMs.length; id++) {
            if (atMostMs[id] > 0 && atMostMs[id] >= share * Math.min(windowMs, elapsedMs[id])) {
                suspects.set(id);
            }
        }
        return suspects;
    }

    /**
     * @param atMostMs by port id, how long it waited in some range that holds the window
     * @return the same, made closer for the ports that were read
     */
    private double[] judge(TimeRange window, double share, long untilMs, double[] atMostMs) {
        // A port's readings may lie closer than the window's ends, and half the threshold counts for a victim.
        if (suspects(atMostMs, window.lengthMs(), share / 1.5).isEmpty()) {
            return atMostMs;
        }
        BitSet suspects = suspects(atMostMs, window.lengthMs(), share / 3);
        Increases ticks = scene.waitsOver(window, suspects);
        BackPressure pressure = new BackPressure(scene, window, share, suspects, ticks);
        for (Jam jam : pressure.jams()) {
            if (!explained.get(jam.root()) && !explained.get(jam.loudest())) {
                sheet.symptoms.add(describe(pressure, jam, untilMs));
            }
            explained.set(jam.root());
            jam.victims().forEach(explained::set);
        }
        double[] closerMs = atMostMs.clone();
        suspects.stream().forEach(id -> closerMs[id] = waitedMs(ticks, id));
        return closerMs;
    }

    private double waitedMs(Increases ticks, int portId) {
        long waited = ticks.has(portId, WAIT) ? ticks.increase(portId, WAIT) : 0;
        long spanMs = waited == 0 ? 0 : ticks.elapsedMs(portId);
        return waited == 0 ? 0 : spanMs * scene.waitShare(portId, waited, spanMs);
    }

    private void findEnded() {
        BitSet suspects = suspects(waitedMs, WINDOW_MS, threshold);
        suspects.andNot(explained);
        keepLongestWaits(suspects);
        if (suspects.isEmpty()) {
            return;
        }
        long stepMs = Math.max(WINDOW_MS, Steps.finest(scene.range.lengthMs(), scene.intervalMs, suspects));
        List<Spell> spells = spells(scene.range, stepMs, suspects);
        int windows = 0;
        for (Spell spell : spells) {
            if (!explained.get(spell.portId()) && windows++ < PAST_WINDOWS_MAX) {
                BitSet port = new BitSet();
                port.set(spell.portId());
                List<Spell> closer = stepMs > WINDOW_MS ? spells(spell.window(), WINDOW_MS, port) : List.of(spell);
                long lastMs = spells.stream()
                        .filter(other -> other.portId() == spell.portId())
                        .mapToLong(other -> other.window().toMs())
                        .max()
                        .orElseThrow();
                if (!closer.isEmpty()) {
                    judge(closer.get(0).window(), threshold, lastMs, waitedMs);
                    explained.set(spell.portId());
                }
            }
        }
    }

    /** On a large fabric most ports wait a little, and reading the past of all would take seconds. */
    private void keepLongestWaits(BitSet ports) {
        long[] longest = new long[scene.topology.portCount() / SweepBlock.PORTS + 1];
        ports.stream().forEach(id -> {
            int block = id / SweepBlock.PORTS;
            longest[block] = Math.max(longest[block], (long) waitedMs[id]);
        });
        for (int kept = longest.length; kept > PAST_BLOCKS_MAX; kept--) {
            int least = 0;
            for (int block = 1; block < longest.length; block++) {
                least = longest[block] < longest[least] ? block : least;
            }
            longest[least] = Long.MAX_VALUE;
            ports.clear(least * SweepBlock.PORTS, (least + 1) * SweepBlock.PORTS);
        }
    }

    /** The steps in which a port waited enough to fill a window, the worst first. */
    private List<Spell> spells(TimeRange range, long stepMs, BitSet ports) {
        List<Spell> spells = new ArrayList<>();
        Steps.read(scene.history, range, stepMs, ports, WAIT.bit(), row -> {
            double share = shareOf(row) * row.elapsedMs() / WINDOW_MS;
            if (share >= threshold) {
                long startMs = Math.max(range.fromMs(), row.timeMs() - row.elapsedMs());
                spells.add(new Spell(row.portId(), new TimeRange(startMs, row.timeMs()), share));
            }
        });
        spells.sort(Comparator.comparingDouble(Spell::share).reversed());
        return spells;
    }

    private double shareOf(Readings row) {
        return row.hasIncrease(WAIT) ? scene.waitShare(row.portId(), row.increase(WAIT), row.elapsedMs()) : 0;
    }

    private Finding describe(BackPressure pressure, Jam jam, long untilMs) {
        int root = jam.root();
        int peerId = scene.peerOf(root);
        String farNode = peerId == Topology.NO_PORT ? "the far end" : scene.topology.nameOf(scene.guidOf(peerId));
        String advice = switch (jam.reason()) {
            case RECEIVER ->
                farNode + " takes data more slowly than it is sent. Find the job that sends to it, and look at"
                        + " that host's load and the width of its PCIe slot. The victims' cables are sound.";
            case FULL ->
                "More is sent this way than the link carries. Spread the senders or the routes, or add a cable."
                        + " The victims' cables are sound.";
            case UNEXPLAINED ->
                "Ports wait for " + farNode + ", though none of its exits is full or held up alone. Look at"
                        + " its traffic with 'fabtally top', and at the routing for credit loops.";
        };
        Draft draft = scene.draft(Kind.CONGESTED, Severity.WARNING)
                .onCable(root)
                .weighing(pressure.waitOf(jam.loudest()))
                .saying("Back-pressure starts at " + scene.cableLabel(root), advice);
        String waited = pressure.waitOf(root) == 0
                ? ""
                : " waited for " + Words.percent(pressure.waitOf(root)) + " of the time and";
        draft.evidence("Over %s, %s%s was %s used."
                .formatted(
                        Words.span(pressure.window.lengthMs()),
                        scene.label(root),
                        waited,
                        Words.percent(pressure.loadOf(root))));
        if (!jam.victims().isEmpty()) {
            jam.victims().forEach(draft::concerning);
            draft.evidence("Held up behind it, for up to %s of the time: %s."
                    .formatted(
                            Words.percent(pressure.waitOf(jam.victims().get(0))),
                            Words.some(jam.victims().stream().map(scene::label).toList())));
        }
        if (scene.ticks.isAssumed(scene.guidOf(jam.loudest()))) {
            draft.evidence("Shares of time are approximate: the device does not tell the length of its tick.");
        }
        long discards = scene.increase(root, Counter.CONGESTION_DISCARDS);
        if (discards > 0) {
            draft.evidence("%s dropped %s that had waited too long, in %s."
                    .formatted(
                            scene.label(root),
                            Words.count(discards, "packet"),
                            Words.span(scene.increases.elapsedMs(root))));
        }
        Clues clues = new Clues(scene, root);
        clues.addTo(draft, Detail.Group.DISCARDS);
        clues.leading(Detail.Group.VL_WAIT)
                .ifPresent(lane -> draft.evidence("Most of the waiting is in " + lane.label() + "."));
        Period period = followed++ < Onset.FOLLOWED_MAX
                ? new Onset(scene, jam.loudest(), WAIT.bit(), row -> shareOf(row) >= threshold)
                        .before(pressure.window.toMs())
                : Period.since(pressure.window.fromMs(), true);
        return draft.during(period.until(untilMs));
    }
}
