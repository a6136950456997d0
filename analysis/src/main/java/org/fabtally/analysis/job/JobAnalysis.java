package org.fabtally.analysis.job;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.fabtally.analysis.check.Check;
import org.fabtally.analysis.check.CheckSettings;
import org.fabtally.analysis.check.Finding;
import org.fabtally.analysis.check.Kind;
import org.fabtally.analysis.check.Report;
import org.fabtally.analysis.job.JobReport.Drop;
import org.fabtally.analysis.job.JobReport.Place;
import org.fabtally.analysis.job.JobReport.Straggler;
import org.fabtally.analysis.job.JobReport.Trouble;
import org.fabtally.analysis.job.Tenures.Tenure;
import org.fabtally.analysis.wait.WaitTicks;
import org.fabtally.model.Counter;
import org.fabtally.model.Topology;
import org.fabtally.model.history.History;
import org.fabtally.model.history.TimeRange;

/** Reports on the hosts of a job during one range. Cables are judged as {@code check} judges them. */
public final class JobAnalysis {
    private static final double STRAGGLER_BELOW_MEDIAN = 0.75;
    private static final int STRAGGLER_HOSTS_MIN = 3;

    /** A job that moves less hardly uses the fabric, and its hosts differ by chance. */
    private static final double STRAGGLER_MEDIAN_BYTES_PER_SECOND_MIN = 10e6;

    private final History history;
    private final TimeRange range;
    private final CheckSettings settings;
    private final Topology atStart;
    private final Topology atEnd;
    private final Tenures tenures;

    /** Marks are ignored: a job was no less hurt because its cable has since been repaired, or was known to be bad. */
    public JobAnalysis(History history, TimeRange range, CheckSettings settings) {
        this.history = history;
        this.range = range;
        Map<Counter, Long> thresholds = new HashMap<>(settings.thresholds());
        // Those are the subnet manager's packets, never a job's.
        thresholds.put(Counter.VL15_DROPPED, Long.MAX_VALUE);
        this.settings = new CheckSettings(
                thresholds,
                settings.congestedShare(),
                settings.rebootGrace(),
                settings.assumedBytesPerTick(),
                List.of(),
                settings.details());
        atStart = history.topologyAt(range.fromMs());
        atEnd = history.topologyAt(range.toMs());
        tenures = new Tenures(atStart, history.topologyChanges(range), history.topology(), range);
    }

    /** What to call the host that held a node during the range. Empty unless that is an adapter which was seen. */
    public Optional<String> hostOf(long guid) {
        return tenures.hostOf(guid);
    }

    public JobReport report(List<String> hostNames) {
        Map<String, List<Tenure>> matched = new LinkedHashMap<>();
        List<String> unmatched = new ArrayList<>();
        Set<String> taken = new HashSet<>();
        for (String host : hostNames) {
            if (taken.add(Tenures.fold(host))) {
                List<Tenure> own = tenures.of(host, range);
                if (own.isEmpty()) {
                    unmatched.add(host);
                } else {
                    matched.put(host, own);
                }
            }
        }
        List<Tenure> all = matched.values().stream().flatMap(List::stream).toList();
        Set<Long> adapters = all.stream().map(Tenure::guid).collect(Collectors.toSet());
        Footprint footprint = new Footprint(atStart, atEnd, adapters, taken.size());
        WaitTicks ticks = settings.details().waitTicks(settings.assumedBytesPerTick());
        HostMeter meter = new HostMeter(history, atEnd, range, ticks, all);
        List<HostFigures> hosts = new ArrayList<>();
        matched.forEach((host, own) -> hosts.add(meter.measure(host, own)));
        LinkEvents links = new LinkEvents(history, atEnd, range, footprint, adapters);
        List<Trouble> troubles = troubles(footprint, links.drops);
        Judgement judgement = Judgement.of(hosts, unmatched.size(), troubles, links.drops, links.sawALinkGoDown());
        return new JobReport(
                range,
                meter.resolutionMs(),
                judgement.verdict(),
                judgement.reasons(),
                hosts,
                unmatched,
                footprint.leaves.size(),
                stragglers(hosts),
                troubles,
                links.drops,
                links.events,
                links.leftOut);
    }

    /** Congestion that starts elsewhere is placed where it reached the job. */
    private List<Trouble> troubles(Footprint footprint, List<Drop> drops) {
        if (footprint.hostLinks.isEmpty()) {
            return List.of();
        }
        Report checked = new Check(history, settings).over(range);
        Map<List<Object>, Trouble> troubles = new LinkedHashMap<>();
        for (Place place : Place.values()) {
            BitSet ports = place == Place.HOST_LINK ? footprint.hostLinks : footprint.linksAbove;
            for (Finding finding : checked.about(ports).symptoms()) {
                boolean needed = place == Place.HOST_LINK || footprint.spansSwitches();
                // Traffic is routed around a link that was down before the job began.
                boolean wasAvoided = finding.kind() == Kind.DOWN && !dropped(finding, drops);
                troubles.putIfAbsent(
                        List.of(finding.kind(), finding.id()), new Trouble(finding, place, needed && !wasAvoided));
            }
        }
        return troubles.values().stream()
                .filter(trouble -> trouble.finding().kind() != Kind.DOWN
                        || !troubles.containsKey(
                                List.of(Kind.FLAPPING, trouble.finding().id())))
                .toList();
    }

    private static boolean dropped(Finding finding, List<Drop> drops) {
        return drops.stream().anyMatch(drop -> drop.isOf(finding));
    }

    private static List<Straggler> stragglers(List<HostFigures> hosts) {
        Map<String, Double> rates = new LinkedHashMap<>();
        for (HostFigures host : hosts) {
            if (host.traffic() != null && !host.lowerBound()) {
                rates.put(host.host(), host.traffic().bothPerSecond());
            }
        }
        if (rates.size() < STRAGGLER_HOSTS_MIN) {
            return List.of();
        }
        double median = rates.values().stream().sorted().toList().get((rates.size() - 1) / 2);
        return median < STRAGGLER_MEDIAN_BYTES_PER_SECOND_MIN
                ? List.of()
                : rates.entrySet().stream()
                        .map(rate -> new Straggler(rate.getKey(), rate.getValue() / median))
                        .filter(straggler -> straggler.shareOfMedian() < STRAGGLER_BELOW_MEDIAN)
                        .sorted(Comparator.comparingDouble(Straggler::shareOfMedian))
                        .toList();
    }
}
