package org.fabtally.agent.query.history;

import org.fabtally.agent.query.Request;
import org.fabtally.agent.text.Spelling;
import org.fabtally.agent.text.UsageException;
import org.fabtally.model.FabricKind;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.VirtualLanes;
import org.fabtally.model.history.History;

/** Reads the parameter {@code vl} of a query over readings, which names virtual lanes that have been recorded. */
final class RecordedLanes {
    private RecordedLanes() {}

    /** A set of lanes, in which {@code all} stands for those recorded. */
    static int several(Request request, boolean allByDefault) {
        String text = request.parameters().get("vl").orElse(allByDefault ? "all" : "off");
        int asked = parse(text);
        int recorded = asked == 0 ? 0 : request.history().vls();
        if (request.parameters().get("vl").isPresent() && asked != 0) {
            require(request, asked == VirtualLanes.COUNTED ? recorded != 0 : (asked & ~recorded) == 0, recorded);
        }
        return asked & recorded;
    }

    /** The history of the one lane that is named, or else that of the whole ports. */
    static History historyOfOne(Request request) {
        if (request.parameters().get("vl").isEmpty()) {
            return request.history();
        }
        int vls = several(request, false);
        if (Integer.bitCount(vls) != 1) {
            throw new UsageException("Give --vl one virtual lane here. 'fabtally export' takes several.");
        }
        return request.history().ofVl(Integer.numberOfTrailingZeros(vls));
    }

    private static int parse(String text) {
        try {
            return VirtualLanes.parse(text);
        } catch (FabtallyException e) {
            throw new UsageException("--vl is %s. %s".formatted(Spelling.quote(text), e.getMessage()));
        }
    }

    private static void require(Request request, boolean isRecorded, int recorded) {
        FabricKind kind = request.history().topology().fabric();
        if (kind.vlCounterBits() == 0) {
            throw new UsageException(
                    "Counters of virtual lanes are not recorded on %s. Leave out --vl.".formatted(kind.title()));
        }
        if (!isRecorded) {
            throw new FabtallyException("%s. Set virtual_lanes, and restart the agent."
                    .formatted(
                            recorded == 0
                                    ? "No virtual lane has been recorded"
                                    : "The only virtual lanes recorded are " + VirtualLanes.in(recorded)));
        }
    }
}
