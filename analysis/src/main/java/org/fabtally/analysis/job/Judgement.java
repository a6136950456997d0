package org.fabtally.analysis.job;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fabtally.analysis.check.Finding;
import org.fabtally.analysis.check.Kind;
import org.fabtally.analysis.job.JobReport.Drop;
import org.fabtally.analysis.job.JobReport.Place;
import org.fabtally.analysis.job.JobReport.Trouble;
import org.fabtally.analysis.job.JobReport.Verdict;

/** Comes to a verdict. Silence is never taken for health, nor trouble at another time for the job's. */
record Judgement(Verdict verdict, List<String> reasons) {
    /** Below this, what the counters show is more likely from before the job than from within it. */
    private static final double FOCUS_MIN = 0.5;

    private static final double HOSTS_SEEN_MIN = 0.9;

    /**
     * @param linkSeenDown whether an event, which has an exact time, shows a drop
     */
    static Judgement of(
            List<HostFigures> hosts, int unmatched, List<Trouble> troubles, List<Drop> drops, boolean linkSeenDown) {
        List<String> harm = new ArrayList<>();
        addHarm(harm, Place.HOST_LINK, troubles, drops, "On the hosts' own links: %s.");
        addHarm(
                harm,
                Place.LINK_ABOVE,
                troubles,
                drops,
                "Between their switches, where its traffic may have gone: %s.");
        int all = hosts.size() + unmatched;
        List<String> gaps = new ArrayList<>();
        Predicate<HostFigures> covered = host -> host.coverage() >= HostFigures.COVERAGE_MIN;
        addGap(gaps, unmatched, all, "could not be matched to an adapter");
        addGap(gaps, count(hosts, covered.negate()), all, "had readings over less than 80% of the job's time");
        addGap(gaps, count(hosts, covered.and(host -> host.errors() == null)), all, "had no error counters");
        boolean blind = troubles.stream().anyMatch(trouble -> trouble.counts() && hidesSomething(trouble, drops));
        if (blind) {
            gaps.add("Saturated counters or unreachable nodes may hide trouble.");
        }
        if (!harm.isEmpty() && !linkSeenDown && hosts.stream().noneMatch(host -> host.focus() >= FOCUS_MIN)) {
            String when =
                    "There was trouble, but the readings lie too far apart to tell whether it was during the job.";
            return new Judgement(Verdict.NOT_ENOUGH_DATA, joined(List.of(when), gaps));
        }
        if (!harm.isEmpty()) {
            return new Judgement(Verdict.AFFECTED, joined(harm, gaps));
        }
        if (blind || all == 0 || count(hosts, covered.and(host -> host.errors() != null)) < HOSTS_SEEN_MIN * all) {
            return new Judgement(Verdict.NOT_ENOUGH_DATA, gaps);
        }
        String nothing =
                "No errors above their limits, drops, slow links or congestion were found where the job needed the fabric.";
        addGap(
                gaps,
                count(hosts, host -> host.sendWait() == null || host.receiveWait() == null),
                all,
                "had a wait counter that was missing or full, so congestion may be missed");
        return new Judgement(Verdict.NO_EVIDENCE, joined(List.of(nothing), gaps));
    }

    private static void addHarm(List<String> harm, Place place, List<Trouble> troubles, List<Drop> drops, String form) {
        Stream<String> found = troubles.stream()
                .filter(trouble -> trouble.counts() && trouble.place() == place && !hidesSomething(trouble, drops))
                .map(trouble -> switch (trouble.finding().kind()) {
                    case ERRORS -> "errors";
                    case SLOW -> "a slow link";
                    case CONGESTED -> "congestion";
                    case UNREACHABLE -> "a lost switch";
                    default -> "link drops";
                });
        Stream<String> dropped = drops.stream()
                .filter(drop -> drop.counts() && drop.place() == place)
                .map(drop -> "link drops");
        String words = Stream.concat(found, dropped).distinct().collect(Collectors.joining(", "));
        if (!words.isEmpty()) {
            harm.add(form.formatted(words));
        }
    }

    /** A switch that is only out of reach may still pass traffic. One whose links dropped does not. */
    private static boolean hidesSomething(Trouble trouble, List<Drop> drops) {
        Finding finding = trouble.finding();
        return finding.kind() == Kind.SATURATED
                || (finding.kind() == Kind.UNREACHABLE && drops.stream().noneMatch(drop -> drop.isOf(finding)));
    }

    private static void addGap(List<String> gaps, long hosts, int all, String what) {
        if (hosts > 0) {
            gaps.add((all == 1 ? "The host" : "%,d of %,d hosts".formatted(hosts, all)) + " " + what + ".");
        }
    }

    private static long count(List<HostFigures> hosts, Predicate<HostFigures> test) {
        return hosts.stream().filter(test).count();
    }

    private static List<String> joined(List<String> first, List<String> then) {
        return Stream.concat(first.stream(), then.stream()).toList();
    }
}
