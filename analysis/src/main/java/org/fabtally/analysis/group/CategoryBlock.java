package org.fabtally.analysis.group;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.fabtally.analysis.image.Statuses;
import org.fabtally.analysis.score.Activity;
import org.fabtally.analysis.score.Category;
import org.fabtally.analysis.score.Measure;
import org.fabtally.analysis.score.Profile;
import org.fabtally.analysis.score.Scorer;
import org.fabtally.analysis.score.Traffic;
import org.fabtally.model.Counter;
import org.fabtally.model.LinkRate;
import org.fabtally.model.Topology;

/** The health of a group's internal ports, or of its external links, each by its worse end. NaN stands for no source. */
public record CategoryBlock(
        List<Spread> categories,
        double highestUtilization,
        double highestDiscardShare,
        Optional<LinkRate> slowest,
        Optional<LinkRate> fastest) {

    /**
     * @param buckets how many fall in each quarter of the threshold, and then at or above it
     * @param unsupported how many have no source for this category
     * @param lowerBound whether a counter behind it was at its ceiling
     */
    public record Spread(
            Scorer scorer,
            double highest,
            List<Integer> buckets,
            int unsupported,
            boolean lowerBound,
            boolean approximate) {}

    public static CategoryBlock of(
            BitSet ports, boolean bothEnds, Profile profile, Activity activity, Statuses statuses) {
        List<Spread> spreads = new ArrayList<>();
        for (Category category : Category.values()) {
            spreads.add(spread(profile.scorer(category), ports, bothEnds, activity, statuses));
        }
        List<LinkRate> rates = ports.stream()
                .mapToObj(id -> activity.topology().port(id))
                .filter(port -> port.peer() != null && port.rate().isKnown())
                .map(port -> port.rate())
                .distinct()
                .toList();
        Comparator<LinkRate> byCapacity = Comparator.comparingDouble(LinkRate::bytesPerSecond);
        return new CategoryBlock(
                spreads,
                highest(Traffic.UTILIZATION, ports, bothEnds, activity),
                highest(Traffic.DISCARD_SHARE, ports, bothEnds, activity),
                rates.stream().min(byCapacity),
                rates.stream().max(byCapacity));
    }

    private static Spread spread(Scorer scorer, BitSet ports, boolean bothEnds, Activity activity, Statuses statuses) {
        int[] buckets = new int[Scorer.BUCKETS];
        int unsupported = 0;
        double highest = Double.NaN;
        boolean lowerBound = false;
        boolean approximate = false;
        long own = scorer.ownCounters() | (bothEnds ? scorer.farCounters() : 0);
        long far = scorer.farCounters() | (bothEnds ? scorer.ownCounters() : 0);
        boolean waits = (own & Counter.TRANSMIT_WAIT.bit()) != 0;
        for (int id = ports.nextSetBit(0); id >= 0; id = ports.nextSetBit(id + 1)) {
            double score = worse(scorer, id, bothEnds, activity);
            if (Double.isNaN(score)) {
                unsupported++;
                continue;
            }
            buckets[scorer.bucket(score)]++;
            highest = higher(highest, score);
            int peerId = activity.topology().peerIdOf(id);
            lowerBound |= (statuses.quality(id).saturated() & own) != 0
                    || (peerId != Topology.NO_PORT && (statuses.quality(peerId).saturated() & far) != 0);
            approximate |=
                    waits && (activity.waitIsApproximate(id) || (bothEnds && activity.waitIsApproximate(peerId)));
        }
        return new Spread(
                scorer, highest, Arrays.stream(buckets).boxed().toList(), unsupported, lowerBound, approximate);
    }

    private static double highest(Measure measure, BitSet ports, boolean bothEnds, Activity activity) {
        return ports.stream()
                .mapToDouble(id -> worse(measure, id, bothEnds, activity))
                .reduce(Double.NaN, CategoryBlock::higher);
    }

    private static double worse(Measure measure, int portId, boolean bothEnds, Activity activity) {
        double own = measure.of(activity, portId);
        return bothEnds ? higher(own, measure.of(activity, activity.topology().peerIdOf(portId))) : own;
    }

    private static double higher(double a, double b) {
        return Double.isNaN(a) || b > a ? b : a;
    }
}
