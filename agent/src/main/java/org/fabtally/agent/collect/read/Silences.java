package org.fabtally.agent.collect.read;

import java.util.ArrayDeque;
import java.util.function.Consumer;
import org.fabtally.agent.collect.plan.Fabric;
import org.fabtally.agent.collect.plan.Target;
import org.fabtally.model.Event;

/** Backs off from nodes that stay silent, and keeps them from filling the window. Loop thread only. */
final class Silences {
    private final Fabric fabric;
    private final int pauseSweepsMax;
    private final int probesMax;
    private final ArrayDeque<Target> silent = new ArrayDeque<>();

    Silences(Fabric fabric, int pauseSweepsMax) {
        this.fabric = fabric;
        this.pauseSweepsMax = pauseSweepsMax;
        this.probesMax = Math.max(1, fabric.dispatcher().limits().window() / 4);
    }

    /** Picks the silent targets that this sweep tries, those that have waited longest first, and writes off the rest. */
    void pickProbes(long sweep, Consumer<Target> probe) {
        silent.removeIf(target -> target.retired || target.silentSweeps == 0);
        ArrayDeque<Target> picked = new ArrayDeque<>();
        for (int left = silent.size(); left > 0; left--) {
            Target target = silent.remove();
            target.join(sweep);
            if (picked.size() < probesMax && target.nextTrySweep <= sweep && !target.sharesLid) {
                picked.add(target);
            } else {
                target.givenUp = true;
                silent.add(target);
            }
        }
        silent.addAll(picked);
        picked.forEach(probe);
    }

    /** For a target that has given no counters in this sweep. */
    void onSilent(Target target, long sweep) {
        if (target.silentSweeps++ == 0) {
            silent.add(target);
            String text = "%s does not answer at LID %d.".formatted(fabric.nameOf(target), target.lid);
            fabric.events().report(Event.Kind.NODE_SILENT, target.holder, text);
        } else {
            fabric.discovery().recheck(target.holder);
        }
        target.sources = null;
        target.nextTrySweep = sweep + Math.min(Math.max(1, target.silentSweeps - 1), pauseSweepsMax);
    }

    void onAnswering(Target target) {
        if (target.silentSweeps > 0) {
            target.silentSweeps = 0;
            // Whoever answers at that LID now need not be who fell silent.
            target.inDoubt = true;
            fabric.events().report(Event.Kind.NODE_ANSWERING, target.holder, fabric.nameOf(target) + " answers again.");
        }
    }
}
