package org.fabtally.agent.query;

import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.fabtally.agent.output.Json;
import org.fabtally.agent.select.Selectors;
import org.fabtally.agent.settings.VirtualFabric;
import org.fabtally.agent.text.Spelling;
import org.fabtally.agent.text.UsageException;
import org.fabtally.analysis.group.FabricGroups;
import org.fabtally.model.FabricKind;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.VirtualLanes;
import org.jspecify.annotations.Nullable;

/**
 * The virtual lanes that a request asks about in place of whole ports, by number or as a virtual fabric.
 *
 * @param fabric absent when they were given by number
 * @param shared whether another virtual fabric uses one of them, whose counts are then included
 */
public record Lanes(int vls, @Nullable VirtualFabric fabric, boolean shared) {

    /** @param recorded the lanes that have counters */
    public static Optional<Lanes> of(Request request, FabricKind kind, int recorded) {
        Optional<String> numbers = request.parameters().get("vl");
        Optional<String> name = request.parameters().get("vf");
        if (numbers.isEmpty() && name.isEmpty()) {
            return Optional.empty();
        }
        if (numbers.isPresent() && name.isPresent()) {
            throw new UsageException("Give only one of --vl and --vf.");
        }
        if (kind.vlCounters().isEmpty()) {
            throw new FabtallyException(
                    ("On %s, counters are recorded by port, not by virtual lane. Select a partition's ports with"
                                    + " group:partition/0x0002; 'fabtally check --evidence' shows on which lane a congested port waits.")
                            .formatted(kind.title()));
        }
        Lanes lanes = name.isPresent() ? named(request, name.get()) : numbered(numbers.orElseThrow());
        requireRecorded(lanes.vls, recorded);
        return Optional.of(lanes);
    }

    public static void requireRecorded(int needed, int recorded) {
        if ((needed & ~recorded) != 0) {
            throw new FabtallyException("There are no counters of VL %s. Add it to the agent's setting virtual_lanes."
                    .formatted(list(needed & ~recorded)));
        }
    }

    /** Such as {@code 0,1}. */
    public static String list(int vls) {
        return VirtualLanes.in(vls).stream().map(String::valueOf).collect(Collectors.joining(","));
    }

    /** Such as {@code virtual fabric storage (VL 1, shared)}. */
    public String describe() {
        return fabric == null
                ? "VL " + list(vls)
                : "virtual fabric %s (VL %s%s)"
                        .formatted(fabric.name(), list(vls), shared ? ", shared with another" : "");
    }

    /** Adds nothing for whole ports. */
    public static void writeTo(Json json, @Nullable Lanes lanes) throws IOException {
        if (lanes != null) {
            json.field("vls", list(lanes.vls))
                    .field("virtual_fabric", lanes.fabric == null ? null : lanes.fabric.name());
            json.field("shared_vl", lanes.shared);
        }
    }

    /** Takes out the ports that are not in the virtual fabric. */
    public BitSet among(BitSet ports, Supplier<Selectors> selectors) {
        ports.and(selectors.get().group(groupName()).ports());
        return ports;
    }

    /** The group of the ports that have these lanes. */
    public String groupName() {
        return fabric == null || fabric.equals(VirtualFabric.MANAGEMENT) ? "All" : fabric.groupName();
    }

    private static Lanes numbered(String text) {
        int vls;
        try {
            vls = VirtualLanes.parse(text);
        } catch (FabtallyException notLanes) {
            vls = 0;
        }
        if (vls == 0) {
            throw new UsageException(
                    "--vl cannot be %s. Give lanes from 0 to 7, or 15, as in 0-1,15.".formatted(Spelling.quote(text)));
        }
        return new Lanes(vls, null, false);
    }

    private static Lanes named(Request request, String typed) {
        String name = typed.strip().replaceFirst("(?i)^" + FabricGroups.VIRTUAL_FABRIC_PREFIX, "");
        Map<String, VirtualFabric> known = request.source().settings().get().virtualFabrics();
        VirtualFabric found =
                name.equalsIgnoreCase(VirtualFabric.MANAGEMENT.name()) ? VirtualFabric.MANAGEMENT : known.get(name);
        if (found == null) {
            throw new UsageException("There is no virtual fabric %s. %s"
                    .formatted(
                            Spelling.quote(name),
                            Spelling.advice(
                                    name,
                                    List.copyOf(known.keySet()),
                                    "Define it under [virtual_fabrics] in the settings, or give --vl.")));
        }
        return new Lanes(
                found.vls(),
                found,
                known.values().stream().anyMatch(other -> !other.equals(found) && (other.vls() & found.vls()) != 0));
    }
}
