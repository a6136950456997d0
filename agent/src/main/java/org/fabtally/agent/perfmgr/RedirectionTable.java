package org.fabtally.agent.perfmgr;

import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.fabtally.agent.collect.loop.Controls;
import org.fabtally.agent.collect.plan.Redirection;
import org.fabtally.agent.output.Rows;
import org.fabtally.agent.output.Text;
import org.fabtally.agent.query.Format;
import org.fabtally.agent.query.Output;
import org.fabtally.model.Guids;
import org.fabtally.model.Node;
import org.fabtally.model.Port;
import org.fabtally.model.Topology;
import org.fabtally.transport.LocalPort;

/** Answers dump_redir and clear_redir. */
final class RedirectionTable {
    private static final String NOT_ENABLED = "Perfmgr redirection not enabled";
    private static final int MEMBERSHIP_BIT = 0x8000;
    private static final long PATIENCE_SECONDS = 10;

    private final Call call;
    private final Controls controls;
    private final Topology topology;
    private final Map<Integer, Redirection> byPort;
    private final List<Node> nodes;

    RedirectionTable(Call call) {
        this.call = call;
        controls = call.controls();
        byPort = controls.redirections();
        MissingNodes fabric = MissingNodes.of(call);
        topology = fabric.topology();
        nodes = call.argument().isEmpty() ? fabric.listed() : NodeChoice.named(call.argument(), fabric.listed());
    }

    boolean namesNoNode() {
        return nodes.isEmpty() && !call.argument().isEmpty();
    }

    /** What the console prints first; may be empty. */
    String caveat() {
        return controls.policy().followsRedirections() ? "" : NOT_ENABLED;
    }

    void dump() throws IOException {
        if (call.format() == Format.TABLE) {
            writeText();
        } else if (namesNoNode()) {
            call.sayNotFound();
        } else {
            writeRows();
        }
    }

    /** Returns how many there were. */
    int clear() {
        BitSet ports = new BitSet();
        nodes.forEach(node -> Arrays.stream(redirectedOf(node)).forEach(ports::set));
        boolean done = controls.forgetRedirections(id -> call.argument().isEmpty() || ports.get(id))
                .completeOnTimeout(false, PATIENCE_SECONDS, TimeUnit.SECONDS)
                .join();
        if (!done) {
            call.answer().note("They are cleared as soon as the sweep under way has ended.");
        }
        return ports.cardinality();
    }

    private void writeText() throws IOException {
        call.answer().exitStatus(namesNoNode() ? 1 : 0);
        Text text = Output.text(call.answer());
        caveat().lines().forEach(text::line);
        List.of("", "Redirection Table", "-----------------").forEach(text::line);
        if (namesNoNode()) {
            text.line(NodeChoice.notFound(call.argument()));
        }
        for (Node node : nodes) {
            int[] ids = redirectedOf(node);
            if (ids.length > 0) {
                writeBlock(text, node, ids);
            }
        }
    }

    private void writeBlock(Text text, Node node, int[] ids) {
        text.line("   Node GUID       ESP0   Name");
        text.line("   ---------       ----   ----");
        text.line("   %s %d      %s"
                .formatted(ConsoleText.guid(node.guid()), node.enhancedPort0() ? 1 : 0, ConsoleText.name(node.name())));
        text.line("");
        text.line("   Port Valid  LIDs     PKey  QP    PKey Index");
        text.line("   ---- -----  ----     ----  --    ----------");
        for (int id : ids) {
            Port port = topology.port(id);
            Redirection to = redirectionOf(id);
            int index = pkeyIndex(to);
            text.line("   %d    %d      %d->%d  0x%x 0x%x   %d"
                    .formatted(
                            port.key().number(), index < 0 ? 0 : 1, port.lid(), to.lid(), to.pkey(), to.qp(), index));
        }
        text.line("");
    }

    private void writeRows() throws IOException {
        Rows rows = Output.rows(
                call.format(), call.answer(), List.of("guid", "port", "node", "lid", "to_lid", "qp", "sl", "pkey"));
        for (Node node : nodes) {
            for (int id : redirectedOf(node)) {
                Port port = topology.port(id);
                Redirection to = redirectionOf(id);
                String pkey = "0x%04x".formatted(to.pkey());
                rows.add(
                        Guids.format(node.guid()),
                        port.key().number(),
                        node.name(),
                        port.lid(),
                        to.lid(),
                        to.qp(),
                        to.sl(),
                        pkey);
            }
        }
        rows.finish();
    }

    private int[] redirectedOf(Node node) {
        return Arrays.stream(topology.portIdsOf(node.guid()))
                .filter(byPort::containsKey)
                .toArray();
    }

    private Redirection redirectionOf(int portId) {
        return Objects.requireNonNull(byPort.get(portId));
    }

    /** Its place in the local port's table, or -1. */
    private int pkeyIndex(Redirection to) {
        LocalPort local = call.agent().collector().localPort();
        List<Integer> pkeys = local == null ? List.of() : local.pkeys();
        return pkeys.contains(to.pkey() | MEMBERSHIP_BIT)
                ? pkeys.indexOf(to.pkey() | MEMBERSHIP_BIT)
                : pkeys.indexOf(to.pkey() & ~MEMBERSHIP_BIT);
    }
}
