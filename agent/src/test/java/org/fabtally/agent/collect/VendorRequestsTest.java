package org.fabtally.agent.collect;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.agrona.DirectBuffer;
import org.fabtally.agent.collect.settings.ReadPolicy;
import org.fabtally.agent.vendor.VendorHost;
import org.fabtally.emulator.ErrorCause;
import org.fabtally.emulator.blueprint.Blueprint;
import org.fabtally.model.Counter;
import org.fabtally.model.PortKey;
import org.fabtally.peers.OmniPathTools;
import org.fabtally.peers.OmniPathTools.Sent;
import org.fabtally.transport.MadAddress;
import org.fabtally.transport.TimedChannel;
import org.junit.jupiter.api.Test;

/** Whatever the agent sends on Omni-Path, one of the vendor's tools sends too, to the same address and byte for byte. */
class VendorRequestsTest {
    private static final long EDGE = 0xA00;
    private static final long CORE = 0xB00;
    private static final PortKey HOST = new PortKey(0x200, 1);

    @Test
    void eachRequestOfDiscoverySweepsAndClearsEqualsTheToolsOwnApartFromTheTid() {
        try (OmniPathTools tools = new OmniPathTools()) {
            Simulation sim = new Simulation(fabric(), 1);
            Map<String, Sent> seen = new LinkedHashMap<>();
            for (int vls : List.of(0, 0x8003)) {
                collect(sim, tap(sim.attach(), seen), vls);
            }

            VendorHost host = new VendorHost(tools, sim.attach(), sim.clock::advanceNanos);
            seen.forEach((spelling, request) -> {
                host.attempt(commandFor(request)).successfulOut();
                assertThat(host.sent.stream().map(VendorRequestsTest::spelling))
                        .as(commandFor(request))
                        .contains(spelling);
            });
            assertThat(seen.values().stream().map(request -> commandFor(request).split(" ", -1)[2]))
                    .contains("nodeinfo", "desc", "portinfo", "swinfo", "pkey")
                    .contains("getportstatus", "getdatacounters", "geterrorcounters", "geterrorinfo")
                    .contains("clearportstatus", "clearerrorinfo");
            assertThat(seen.values()).as("the probe").anyMatch(request -> request.mad()[0] == 1);
        }
    }

    private static Blueprint fabric() {
        return Blueprint.builder()
                .addAdapter(0x100, "admin hfi1_0", 1)
                .addAdapter(HOST.guid(), "cn001 hfi1_0", 1)
                .addSwitch(EDGE, "edge", 12)
                .addSwitch(CORE, "core", 2)
                .cable(0x100, 1, EDGE, 1)
                .cable(HOST.guid(), 1, EDGE, 9)
                .cable(EDGE, 12, CORE, 2)
                .build()
                .asOmniPath();
    }

    private static void collect(Simulation sim, TimedChannel tap, int vls) {
        sim.tuning.clearCounters = true;
        sim.tuning.policy = new ReadPolicy(true, true, true, vls, 75);
        try (VirtualCollector agent = new VirtualCollector(sim.tuning.settings(), tap, sim.recorder, sim.clock)) {
            agent.runSweeps(2);
            for (PortKey port : List.of(HOST, new PortKey(EDGE, 9), new PortKey(EDGE, 12))) {
                sim.fabric.add(port, Counter.UNCORRECTABLE_ERRORS, 200);
                sim.fabric.port(port).omniPath().raise(ErrorCause.receive(1));
            }
            agent.runSweeps(3);
        }
    }

    /** The same channel, which notes each different request by its {@link #spelling}. */
    private static TimedChannel tap(TimedChannel channel, Map<String, Sent> seen) {
        InvocationHandler noting = (proxy, method, arguments) -> {
            if (method.getName().equals("send")) {
                MadAddress to = (MadAddress) arguments[0];
                Sent sent = new Sent(to.lid(), to.qp(), to.sl(), to.pkeyIndex(), new byte[(int) arguments[3]]);
                ((DirectBuffer) arguments[1]).getBytes((int) arguments[2], sent.mad());
                seen.put(spelling(sent), sent);
            }
            return method.invoke(channel, arguments);
        };
        return (TimedChannel) Proxy.newProxyInstance(
                TimedChannel.class.getClassLoader(), new Class<?>[] {TimedChannel.class}, noting);
    }

    private static String spelling(Sent sent) {
        byte[] mad = ByteBuffer.wrap(sent.mad().clone()).putLong(8, 0).array();
        return "LID %d, QP %d, SL %d, P_Key index %d: %s"
                .formatted(
                        sent.lid(),
                        sent.qp(),
                        sent.sl(),
                        sent.pkeyIndex(),
                        HexFormat.of().formatHex(mad));
    }

    /** Takes from a request only what a user would type. The tool works out the rest. */
    private static String commandFor(Sent request) {
        ByteBuffer mad = ByteBuffer.wrap(request.mad());
        int attribute = mad.getShort(16);
        if (request.qp() == 0) {
            String path = IntStream.rangeClosed(1, mad.get(7))
                    .mapToObj(hop -> " " + mad.get(40 + hop))
                    .collect(Collectors.joining());
            String what = switch (attribute) {
                case 0x10 -> "desc";
                case 0x11 -> "nodeinfo";
                case 0x12 -> "swinfo";
                case 0x15 -> "portinfo -m " + mad.get(23);
                case 0x16 -> "pkey -m " + mad.get(21);
                default -> throw new AssertionError("No tool is known for " + spelling(request));
            };
            return "opasmaquery -o " + what + path;
        }
        boolean isSet = mad.get(3) == 2;
        String what = switch (attribute) {
            case 0x40 -> "getportstatus -m %d -w 0x%x".formatted(mad.get(24), mad.getInt(28));
            case 0x41 -> "clearportstatus" + masks(mad, "-e");
            case 0x42 -> "getdatacounters" + masks(mad, "-w");
            case 0x43 -> "geterrorcounters" + masks(mad, "-w");
            case 0x44 ->
                isSet ? "clearerrorinfo" + masks(mad, "-e") : "geterrorinfo -n 0x%x".formatted(mad.getLong(48));
            default -> throw new AssertionError("No tool is known for " + spelling(request));
        };
        return "opapmaquery -o " + what + " -l " + request.lid();
    }

    private static String masks(ByteBuffer mad, String secondFlag) {
        return " -n 0x%x %s 0x%x".formatted(mad.getLong(48), secondFlag, mad.getInt(56));
    }
}
