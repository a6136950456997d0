package org.fabtally.bench.opensm;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.fabtally.emulator.blueprint.Blueprint;
import org.fabtally.emulator.blueprint.Blueprints;
import org.fabtally.emulator.blueprint.Cable;
import org.fabtally.emulator.blueprint.NodePlan;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.PortKey;
import org.fabtally.peers.SimulatedFabric;

/** Starts ibsim on the topology that the command line names. */
final class Simulators {
    private Simulators() {}

    static SimulatedFabric start(String topology) {
        if (topology.startsWith("fat-tree:")) {
            return SimulatedFabric.start(ibsimText(Blueprints.load(topology)));
        }
        if (!Files.isRegularFile(Path.of(topology))) {
            throw new FabtallyException(
                    "There is no file '%s'. Give ibnetdiscover's output, or fat-tree:RADIX.".formatted(topology));
        }
        return SimulatedFabric.start(Path.of(topology));
    }

    private static String ibsimText(Blueprint blueprint) {
        Map<Long, StringBuilder> records = new LinkedHashMap<>();
        for (NodePlan node : blueprint.nodes()) {
            String heading =
                    "%s\t%d \"%x\"\n".formatted(node.isSwitch() ? "Switch" : "Hca", node.portCount(), node.guid());
            records.put(node.guid(), new StringBuilder(heading));
        }
        for (Cable cable : blueprint.cables()) {
            records.merge(cable.a().guid(), line(cable.a(), cable.b()), StringBuilder::append);
            records.merge(cable.b().guid(), line(cable.b(), cable.a()), StringBuilder::append);
        }
        return String.join("\n", records.values());
    }

    private static StringBuilder line(PortKey near, PortKey far) {
        return new StringBuilder("[%d]\t\"%x\"[%d]\n".formatted(near.number(), far.guid(), far.number()));
    }
}
