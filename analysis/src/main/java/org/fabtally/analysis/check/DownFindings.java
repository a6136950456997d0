package org.fabtally.analysis.check;

import java.util.ArrayList;
import java.util.List;
import org.fabtally.analysis.check.LinkPast.Phase;
import org.fabtally.analysis.check.LinkPast.State;
import org.fabtally.model.PortState;

/** Cables that have had a link and now carry nothing. A port that was never seen cabled is no finding. */
final class DownFindings {
    /** A subnet manager needs a sweep or two of its own to make a link active. */
    private static final long ACTIVATION_MS = Words.MINUTE_MS;

    private static final int INACTIVE_LISTED_MAX = 4;

    private final Scene scene;
    private final Sheet sheet;

    DownFindings(Scene scene, Sheet sheet) {
        this.scene = scene;
        this.sheet = sheet;
    }

    void find(LostNodes lost) {
        List<Cable> inactive = new ArrayList<>();
        for (Cable cable : scene.cables) {
            State state = scene.stateOf(cable);
            if (scene.withEnded && scene.joinsSwitches(cable) && scene.past.hasChanged(cable)) {
                findEndedOutage(cable);
            }
            if (state == State.ACTIVE
                    || !cable.hasFarEnd()
                    || lost.explains(cable)
                    || scene.isAggregationNode(cable.b())) {
                continue;
            }
            if (state == State.DOWN) {
                sheet.symptoms.add(down(cable));
            } else if (state == State.INACTIVE && isStuck(cable)) {
                if (Outage.mayBeReboot(scene, cable)) {
                    sheet.pending.add(inactive(cable));
                } else {
                    inactive.add(cable);
                }
            }
        }
        if (inactive.size() > INACTIVE_LISTED_MAX) {
            sheet.symptoms.add(manyInactive(inactive));
        } else {
            inactive.forEach(cable -> sheet.symptoms.add(inactive(cable)));
        }
    }

    private Period periodOf(Cable cable) {
        return scene.past.since(Outage.inactiveSinceMs(scene.past.phasesOf(cable)));
    }

    private Finding down(Cable cable) {
        String name = scene.cableLabel(cable.a());
        for (int id : cable.ends()) {
            if (scene.port(id).state() == PortState.DISABLED) {
                return scene.draft(Kind.DOWN, Severity.WARNING)
                        .onCable(cable.a())
                        .saying(
                                "Link disabled: " + name,
                                "Enable the port with " + scene.dialect.portTool() + "."
                                        + Advice.orMarkDown(scene.port(id).key().toString()))
                        .evidence(scene.label(id) + " was switched off by a person or a tool.")
                        .during(periodOf(cable));
            }
        }
        boolean farNodeLives = scene.isSeen(scene.guidOf(cable.b()));
        String farNode = scene.topology.nameOf(scene.guidOf(cable.b()));
        long graceEndsMs = Outage.graceEndsMs(scene, cable);
        if (graceEndsMs != 0) {
            return scene.draft(Kind.DOWN, Severity.WARNING)
                    .onCable(cable.a())
                    .perhapsARebootUntil(graceEndsMs)
                    .saying(
                            "Link down, perhaps for a reboot: " + name,
                            "If " + farNode
                                    + " is restarting, this clears by itself. If not, see whether it is on, and reseat the cable."
                                    + Advice.orMarkDown(
                                            scene.port(cable.a()).key().toString()))
                    .evidence(
                            "From the fabric, a host that restarts and a pulled cable look the same. This turns critical in "
                                    + Words.span(graceEndsMs - scene.endMs()) + ".")
                    .during(periodOf(cable));
        }
        return scene.draft(Kind.DOWN, Severity.CRITICAL)
                .onCable(cable.a())
                .saying(
                        "Link down: " + name,
                        (farNodeLives
                                        ? "Reseat the cable at both ends, or replace it."
                                        : "See whether " + farNode + " is on and its driver loaded; if so, reseat or"
                                                + " replace the cable.")
                                + Advice.orMarkDown(scene.port(cable.a()).key().toString()))
                .evidence(
                        farNodeLives
                                ? "Both nodes are still reached by other cables, so the fault is in this one."
                                : "From the fabric, a host that is off and a pulled cable look the same.")
                .during(periodOf(cable));
    }

    private boolean isStuck(Cable cable) {
        List<Phase> phases = scene.past.phasesOf(cable);
        long sinceMs = phases.get(phases.size() - 1).fromMs();
        return scene.past.since(sinceMs).orEarlier() || scene.endMs() - sinceMs >= ACTIVATION_MS;
    }

    private Finding inactive(Cable cable) {
        return scene.draft(Kind.DOWN, Severity.WARNING)
                .onCable(cable.a())
                .saying(
                        "Link up but not active: " + scene.cableLabel(cable.a()),
                        "The cable works, but no subnet manager has configured the link. Look in its log for these"
                                + " ports.")
                .during(periodOf(cable));
    }

    private Finding manyInactive(List<Cable> cables) {
        Draft draft = scene.draft(Kind.DOWN, Severity.CRITICAL)
                .saying(
                        Words.count(cables.size(), "link") + " are up but not active",
                        "See with " + scene.dialect.managerTool()
                                + " whether a subnet manager runs, and look in its log.")
                .evidence("They are at "
                        + Words.some(cables.stream()
                                .map(cable -> scene.label(cable.a()))
                                .toList()) + ".");
        cables.forEach(cable -> draft.naming(scene.port(cable.a()).key()).concerning(cable.a()));
        return draft.during(periodOf(cables.get(0)));
    }

    /** The longest one. A host's link that came back is left alone, since a host may be off for any length of time. */
    private void findEndedOutage(Cable cable) {
        long fromMs = Math.max(scene.range.fromMs(), scene.marks.repairedMs(cable.a()));
        Phase longest = null;
        for (Phase phase : scene.past.phasesOf(cable)) {
            long lengthMs = phase.toMs() - phase.fromMs();
            if (phase.state() == State.DOWN
                    && phase.toMs() != Period.ONGOING
                    && phase.toMs() > fromMs
                    && lengthMs >= (longest == null ? ACTIVATION_MS : longest.toMs() - longest.fromMs())
                    && !isExplained(cable, phase)) {
                longest = phase;
            }
        }
        if (longest != null) {
            sheet.symptoms.add(scene.draft(Kind.DOWN, Severity.WARNING)
                    .onCable(cable.a())
                    .saying(
                            "Link down for %s: %s"
                                    .formatted(
                                            Words.span(longest.toMs() - longest.fromMs()), scene.cableLabel(cable.a())),
                            "It came back. If nobody worked on it, reseat the cable.")
                    .during(new Period(longest.fromMs(), false, longest.toMs())));
        }
    }

    private boolean isExplained(Cable cable, Phase outage) {
        List<Period> reasons = new ArrayList<>(scene.marks.pastMaintenance(cable.a()));
        for (int id : cable.ends()) {
            reasons.addAll(scene.past.absencesOf(scene.guidOf(id)));
        }
        return reasons.stream().anyMatch(away -> away.sinceMs() < outage.toMs() && outage.fromMs() < away.untilMs());
    }
}
