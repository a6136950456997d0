package org.fabtally.analysis.check;

import java.util.List;
import org.fabtally.analysis.check.CableSeries.Drop;
import org.fabtally.model.Counter;

/** Links that keep dropping, with no restart of a node to explain it. */
final class FlapFindings {
    /** Reseating a cable drops its link once or twice. */
    private static final long DROPS_ALLOWED = 2;

    /** After this long without a drop, the flapping is over, or the link is simply down. */
    private static final long SETTLED_MS = Words.HOUR_MS / 2;

    private final Scene scene;
    private final long allowed;

    FlapFindings(Scene scene) {
        this.scene = scene;
        this.allowed = scene.settings.thresholds().getOrDefault(Counter.LINK_DOWNED, DROPS_ALLOWED);
    }

    boolean isSuspect(Cable cable) {
        for (int id : cable.ends()) {
            if (scene.increase(id, Counter.LINK_DOWNED) > allowed) {
                return true;
            }
        }
        return scene.past.hasChanged(cable) && dropsSeen(cable) > allowed;
    }

    boolean flaps(CableSeries series) {
        return mostWithin(series.drops, Words.DAY_MS) > allowed;
    }

    void find(List<CableSeries> suspects, Sheet sheet) {
        int followed = 0;
        for (CableSeries series : suspects) {
            if (flaps(series)) {
                sheet.symptoms.add(describe(series, followed++ < Onset.FOLLOWED_MAX));
            }
        }
    }

    private long dropsSeen(Cable cable) {
        return scene.past.phasesOf(cable).stream()
                .filter(phase -> phase.state() == LinkPast.State.DOWN && phase.fromMs() > scene.range.fromMs())
                .count();
    }

    private Finding describe(CableSeries series, boolean followBack) {
        Cable cable = series.cable;
        boolean farEndCountedMore = cable.hasFarEnd()
                && scene.increase(cable.b(), Counter.LINK_DOWNED) > scene.increase(cable.a(), Counter.LINK_DOWNED);
        int id = farEndCountedMore ? cable.b() : cable.a();
        long count = CableSeries.sum(series.drops);
        long firstMs = series.drops.get(0).timeMs();
        long lastMs = series.drops.get(series.drops.size() - 1).timeMs();
        boolean settled = scene.endMs() - lastMs > SETTLED_MS;
        boolean staysDown = settled && scene.stateOf(cable) == LinkPast.State.DOWN;
        boolean often = mostWithin(series.drops, Words.HOUR_MS) > Math.max(allowed, DROPS_ALLOWED);
        Draft draft = scene.draft(Kind.FLAPPING, often && !staysDown ? Severity.CRITICAL : Severity.WARNING)
                .onCable(id)
                .weighing((double) count)
                .saying(
                        "%s on %s".formatted(Words.count(count, "link drop"), scene.cableLabel(id)),
                        "Each drop loses packets and makes the subnet manager reroute. Reseat both ends or replace the"
                                + " cable, and until then disable the port." + Advice.thenMark(scene, id))
                .evidence("The link dropped %s in %s, with no restart of either node to explain it."
                        .formatted(
                                Words.count(count, "time"), Words.span(Math.max(scene.intervalMs, lastMs - firstMs))));
        if (series.restartDrops() > 0) {
            draft.evidence("Not counted: " + Words.count(series.restartDrops(), "drop") + " around a restart.");
        }
        Period period = followBack && scene.increase(id, Counter.LINK_DOWNED) > 0 && series.restartDrops() == 0
                ? onset(id, firstMs)
                : Onset.within(scene, firstMs);
        return draft.during(settled ? period.until(lastMs) : period);
    }

    private Period onset(int portId, long firstMs) {
        Counter downed = Counter.LINK_DOWNED;
        return new Onset(scene, portId, downed.bit(), row -> row.hasIncrease(downed) && row.increase(downed) != 0)
                .before(firstMs);
    }

    private static long mostWithin(List<Drop> drops, long windowMs) {
        long most = 0;
        long sum = 0;
        int first = 0;
        for (Drop drop : drops) {
            sum += drop.count();
            while (drop.timeMs() - drops.get(first).timeMs() > windowMs) {
                sum -= drops.get(first++).count();
            }
            most = Math.max(most, sum);
        }
        return most;
    }
}
