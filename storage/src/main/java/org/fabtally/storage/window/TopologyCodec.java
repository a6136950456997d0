package org.fabtally.storage.window;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.fabtally.model.FabricKind;
import org.fabtally.model.LinkRate;
import org.fabtally.model.Node;
import org.fabtally.model.NodeType;
import org.fabtally.model.Port;
import org.fabtally.model.PortKey;
import org.fabtally.model.PortState;
import org.fabtally.model.Speed;
import org.fabtally.model.TopologyChange;
import org.fabtally.storage.codec.BitReader;
import org.fabtally.storage.codec.BitWriter;

/** The stored form of a change to the topology. */
public final class TopologyCodec {
    private static final List<NodeType> TYPES = List.of(NodeType.values());
    private static final List<PortState> STATES = List.of(PortState.values());

    private static final List<FabricKind> FABRICS = List.of(FabricKind.values());

    /** A type and a state take so many low bits of their numbers, and further facts those above. */
    private static final int LOW_BITS = 4;

    private static final int LOW_MASK = (1 << LOW_BITS) - 1;
    private static final int MTU_STEP_BYTES = 256;
    private static final int PORT_NUMBERS = 256;

    private final BitReader in;
    // A large fabric repeats a few rates and partition lists, so it shares them.
    private final Map<Long, LinkRate> rates = new HashMap<>();
    private final Map<List<Integer>, List<Integer>> partitions = new HashMap<>();

    private TopologyCodec(BitReader in) {
        this.in = in;
    }

    public static void write(TopologyChange change, BitWriter out) {
        out.signed(change.timeMs());
        out.varint(change.nodes().size());
        change.nodes().forEach(node -> writeNode(node, out));
        out.varint(change.ports().size());
        change.ports().forEach(port -> writePort(port, out));
    }

    public static TopologyChange read(BitReader in) {
        TopologyCodec codec = new TopologyCodec(in);
        return new TopologyChange(
                in.signed(),
                RecordCodec.readList(in, TopologyCodec::readNode),
                RecordCodec.readList(in, same -> codec.readPort()));
    }

    private static void writeNode(Node node, BitWriter out) {
        out.int64(node.guid());
        out.varint(node.fabric().ordinal() << LOW_BITS | node.type().ordinal());
        out.varint(node.portCount());
        out.text(node.description());
        out.text(node.name());
        out.varint(node.systemImageGuid() ^ node.guid());
        out.varint(node.vendorId());
        out.varint(node.deviceId());
        out.varint(node.enhancedPort0() ? 1 : 0);
        out.varint(node.seen() ? 1 : 0);
    }

    private static Node readNode(BitReader in) {
        long guid = in.int64();
        int kind = in.smallVarint();
        NodeType type = BitReader.choice(TYPES, kind & LOW_MASK);
        int portCount = in.smallVarint();
        String description = in.text();
        String name = in.text();
        return new Node(
                guid,
                type,
                portCount,
                description,
                name.equals(description) ? description : name,
                in.varint() ^ guid,
                in.smallVarint(),
                in.smallVarint(),
                in.varint() != 0,
                in.varint() != 0,
                BitReader.choice(FABRICS, kind >>> LOW_BITS));
    }

    private static void writePort(Port port, BitWriter out) {
        out.int64(port.key().guid());
        out.varint(port.key().number());
        out.varint(port.portGuid() ^ port.key().guid());
        out.varint(port.lid());
        out.varint(port.lmc());
        int further = (port.mtu() / MTU_STEP_BYTES) << 1 | (port.hasSm() ? 1 : 0);
        out.varint(further << LOW_BITS | port.state().ordinal());
        PortKey peer = port.peer();
        out.varint(peer == null ? 0 : peer.number() + 1);
        if (peer != null) {
            out.int64(peer.guid());
        }
        for (LinkRate rate : List.of(port.rate(), port.supported())) {
            out.varint(rate.width());
            out.varint(rate.speed().id());
        }
        out.varint(port.pkeys().size());
        port.pkeys().forEach(out::varint);
    }

    private Port readPort() {
        PortKey key = new PortKey(in.int64(), in.below(PORT_NUMBERS));
        long portGuid = in.varint() ^ key.guid();
        int lid = in.smallVarint();
        int lmc = in.smallVarint();
        int status = in.below(1 << 24);
        PortState state = BitReader.choice(STATES, status & LOW_MASK);
        int further = status >>> LOW_BITS;
        int peerNumber = in.below(PORT_NUMBERS + 1) - 1;
        PortKey peer = peerNumber < 0 ? null : new PortKey(in.int64(), peerNumber);
        LinkRate rate = readRate();
        LinkRate supported = readRate();
        List<Integer> pkeys =
                partitions.computeIfAbsent(RecordCodec.readList(in, BitReader::smallVarint), same -> same);
        return new Port(
                key,
                portGuid,
                lid,
                lmc,
                state,
                peer,
                rate,
                supported,
                pkeys,
                (further >>> 1) * MTU_STEP_BYTES,
                (further & 1) != 0);
    }

    private LinkRate readRate() {
        int width = in.smallVarint();
        int speed = in.smallVarint();
        return rates.computeIfAbsent((long) width << 32 | speed, key -> new LinkRate(width, Speed.withId(speed)));
    }
}
