package org.fabtally.agent.perfmgr;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import org.fabtally.agent.output.Rows;
import org.fabtally.agent.output.Text;
import org.fabtally.agent.output.Units;
import org.fabtally.agent.perfmgr.CounterForms.Form;
import org.fabtally.agent.query.Format;
import org.fabtally.agent.query.Output;
import org.fabtally.agent.text.Spelling;
import org.fabtally.agent.text.Times;
import org.fabtally.agent.text.UsageException;
import org.fabtally.model.Counter;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.Guids;
import org.fabtally.model.Node;
import org.fabtally.model.history.TimeRange;
import org.jspecify.annotations.Nullable;

/** Answers print_counters, print_errors and dump_counters. */
final class CounterListing {
    private final Call call;
    private final Form form;
    private final List<Node> nodes;
    private final PortTotals totals;
    private final IntPredicate isWantedNumber;

    private CounterListing(Call call, Form form, MissingNodes fabric, List<Node> nodes, IntPredicate isWantedNumber) {
        Optional<TimeRange> extent = call.source().history().extent();
        if (extent.isEmpty()) {
            throw new FabtallyException("There are no counters yet. Ask again after the first sweep.");
        }
        this.call = call;
        this.form = form;
        this.nodes = nodes;
        this.totals = new PortTotals(call.source(), extent.get(), fabric.topology(), nodes);
        this.isWantedNumber = isWantedNumber;
    }

    static CounterListing dump(Call call) {
        if (!call.argument().isEmpty() && !call.argument().equals("mach")) {
            throw new UsageException(
                    "dump_counters takes mach or nothing, not " + Spelling.quote(call.argument()) + ".");
        }
        MissingNodes fabric = MissingNodes.of(call);
        return new CounterListing(
                call, call.argument().isEmpty() ? Form.HUMAN : Form.MACHINE, fabric, fabric.listed(), number -> true);
    }

    static void print(Call call, Form form) throws IOException {
        MissingNodes fabric = MissingNodes.of(call);
        if (call.argument().isEmpty()) {
            new CounterListing(call, form, fabric, fabric.listed(), number -> true).answer(null);
            return;
        }
        NodeChoice choice = NodeChoice.of(call.argument(), fabric.listed());
        if (choice.nodes().isEmpty()) {
            call.sayNotFound();
            return;
        }
        Node node = choice.nodes().get(0);
        if (choice.nodes().size() > 1) {
            call.answer()
                    .note("%d nodes have this name, and this is the first. Ask for the others by GUID."
                            .formatted(choice.nodes().size()));
        }
        String port = choice.port();
        long wanted = port == null ? -1 : NodeChoice.number(port).orElse(-1);
        boolean valid = wanted >= (node.enhancedPort0() ? 0 : 1) && wanted <= node.portCount();
        new CounterListing(call, form, fabric, List.of(node), number -> !valid || number == wanted)
                .answer(port == null || valid ? null : "Warning: \"" + port + "\" is not a valid port");
    }

    void answer(@Nullable String warning) throws IOException {
        if (call.format() == Format.TABLE) {
            Text text = Output.text(call.answer());
            if (warning != null) {
                text.line(warning);
            }
            writeTo(text.out());
        } else if (warning != null) {
            throw new UsageException(warning + ".");
        } else {
            writeRows();
        }
    }

    /** OpenSM's forms have no place for a flag, so a note tells of counters that are stuck. */
    void writeTo(OutputStream out) throws IOException {
        CounterForms forms = new CounterForms(form, totals, call.request().zone(), out);
        long saturated = 0;
        for (Node node : nodes) {
            int[] ids = portsOf(node);
            forms.write(node, ids);
            saturated += Arrays.stream(ids)
                    .filter(id -> totals.quality(id).saturated() != 0)
                    .count();
        }
        if (saturated > 0) {
            call.answer()
                    .note(
                            "A counter is full on %,d of these ports, so its total is a lower bound. 'fabtally check' names them."
                                    .formatted(saturated));
        }
    }

    private void writeRows() throws IOException {
        List<Counter> counters = form == Form.ERRORS_ONLY ? totals.listed.errors() : totals.listed.all();
        List<String> columns = new ArrayList<>(List.of("time", "guid", "port", "node", "active", "last_reset"));
        counters.forEach(counter -> columns.add(counter.label()));
        columns.add("quality");
        Rows rows = Output.rows(call.format(), call.answer(), columns);
        for (Node node : nodes) {
            for (int id : portsOf(node)) {
                List<@Nullable Object> cells = new ArrayList<>();
                Collections.addAll(
                        cells, Times.utc(totals.readAtMs(id)), Guids.format(node.guid()), totals.numberOf(id));
                Collections.addAll(cells, node.name(), node.seen(), Times.utc(totals.resetMs(id)));
                counters.forEach(counter ->
                        cells.add(totals.has(id, counter) ? Units.unsigned(totals.value(id, counter)) : null));
                cells.add(totals.quality(id).words());
                rows.add(cells);
            }
        }
        rows.finish();
    }

    private int[] portsOf(Node node) {
        return Arrays.stream(totals.portsOf(node))
                .filter(id -> isWantedNumber.test(totals.numberOf(id)))
                .filter(id -> form != Form.ERRORS_ONLY || totals.hasErrors(id))
                .toArray();
    }
}
