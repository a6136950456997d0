package org.fabtally.agent.query.status;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.fabtally.agent.collect.election.Role;
import org.fabtally.agent.collect.loop.CollectorStatus;
import org.fabtally.agent.query.Freshness;
import org.fabtally.agent.query.Request;
import org.fabtally.agent.query.Source;
import org.fabtally.agent.standby.GroupStatus;
import org.fabtally.agent.text.Durations;
import org.fabtally.analysis.check.Words;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.history.TimeRange;
import org.fabtally.storage.StoreStatus;

/** Whether the agent keeps up with its interval, judged by its latest sweeps, so that an old stumble is forgotten. */
record Pace(Verdict verdict, String reason) {
    private static final int INTERVALS_JUDGED = 20;

    /** The labels are output values. */
    enum Verdict {
        KEEPING_UP("Keeping up"),
        FALLING_BEHIND("FALLING BEHIND"),
        NOT_RECORDING("NOT RECORDING");

        private final String title;

        Verdict(String title) {
            this.title = title;
        }

        String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    String headline() {
        return verdict.title + ": " + reason;
    }

    static Pace of(Request request, StoreStatus store) {
        Source.LiveAgent agent = request.source().agent();
        if (agent == null) {
            return new Pace(Verdict.NOT_RECORDING, "No agent is running on this directory.");
        }
        if (store.paused()) {
            return new Pace(Verdict.NOT_RECORDING, "Recording is paused. " + store.pausedBecause());
        }
        CollectorStatus collector = agent.collector();
        if (collector.state() == CollectorStatus.State.STANDBY) {
            return agent.groupStatus()
                    .filter(group -> group.role() != Role.MASTER)
                    .map(Pace::ofStandby)
                    .orElse(new Pace(Verdict.NOT_RECORDING, "The agent is about to collect."));
        }
        if (collector.state() != CollectorStatus.State.COLLECTING) {
            return new Pace(
                    Verdict.NOT_RECORDING,
                    "The agent is " + collector.state().name().toLowerCase(Locale.ROOT)
                            + (collector.detail().isEmpty() ? "." : ": " + collector.detail()));
        }
        long newestMs = request.history().extent().map(TimeRange::toMs).orElse(0L);
        long fromMs = Math.max(agent.startedMs(), newestMs - INTERVALS_JUDGED * collector.intervalMs());
        List<SweepInfo> latest = new ArrayList<>();
        if (fromMs <= newestMs) {
            request.history().sweeps(new TimeRange(fromMs, newestMs), latest::add);
        }
        return of(latest, collector.counts(), request.nowMs());
    }

    private static Pace ofStandby(GroupStatus group) {
        if (group.trouble().isEmpty()) {
            return new Pace(Verdict.KEEPING_UP, "This standby has caught up with its master.");
        }
        boolean follows = group.role() == Role.STANDBY && !group.master().isEmpty();
        return new Pace(follows ? Verdict.FALLING_BEHIND : Verdict.NOT_RECORDING, group.trouble());
    }

    /**
     * @param latest this agent's own, oldest first
     * @param counts the collector's; they tell a lost sweep from a pause that somebody asked for
     */
    static Pace of(List<SweepInfo> latest, Map<String, Long> counts, long nowMs) {
        if (latest.isEmpty()) {
            return new Pace(Verdict.NOT_RECORDING, "The agent has stored no sweep since it started.");
        }
        SweepInfo newest = latest.get(latest.size() - 1);
        if (!Freshness.isFresh(newest, nowMs)) {
            return new Pace(
                    Verdict.FALLING_BEHIND,
                    "The newest sweep is %s old. The agent's log may say why."
                            .formatted(Words.span(nowMs - newest.timeMs())));
        }
        long longestMicros =
                latest.stream().mapToLong(SweepInfo::durationMicros).max().orElseThrow();
        String times = "take up to %s of the %s interval"
                .formatted(SweepsQuery.millis(longestMicros), Durations.format(newest.intervalMs()));
        long everLost = Stream.of("sweeps_missed", "sweeps_dropped", "sweeps_unstored")
                .mapToLong(name -> counts.getOrDefault(name, 0L))
                .sum();
        long lost = Math.min(turnsWithoutASweep(latest), everLost);
        boolean overruns = longestMicros > newest.intervalMs() * 1000;
        if (lost == 0 && newest.durationMicros() <= newest.intervalMs() * 1000) {
            return new Pace(Verdict.KEEPING_UP, "Sweeps " + times + ".");
        }
        return new Pace(
                Verdict.FALLING_BEHIND,
                (lost == 0 ? "" : "It lost %d of the last %d sweeps. ".formatted(lost, lost + latest.size()))
                        + (overruns
                                ? "Sweeps " + times + ". Lengthen it, or see 'fabtally sweeps' for ports that fail."
                                : "Sweeps " + times + ", so look for a busy host or a slow or full disk."));
    }

    private static long turnsWithoutASweep(List<SweepInfo> sweeps) {
        long turns = 0;
        for (int i = 1; i < sweeps.size(); i++) {
            SweepInfo before = sweeps.get(i - 1);
            SweepInfo after = sweeps.get(i);
            double intervalMs = Math.max(1, Math.max(before.intervalMs(), after.intervalMs()));
            turns += Math.max(0, Math.round((after.timeMs() - before.timeMs()) / intervalMs) - 1);
        }
        return turns;
    }
}
