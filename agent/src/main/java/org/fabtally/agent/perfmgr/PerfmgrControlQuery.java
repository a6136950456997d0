package org.fabtally.agent.perfmgr;

import java.io.IOException;
import java.time.Duration;
import java.util.BitSet;
import java.util.Map;
import org.fabtally.agent.collect.loop.Controls;
import org.fabtally.agent.text.UsageException;
import org.fabtally.analysis.kept.ClearMarks;
import org.fabtally.model.history.History;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The console's commands that change something. As on the console, most print nothing. */
public final class PerfmgrControlQuery extends ConsoleQuery {
    private static final Logger LOG = LoggerFactory.getLogger("org.fabtally.perfmgr");
    private static final long SWEEP_TIME_SECONDS_MAX = Duration.ofDays(1).toSeconds();

    @Override
    void carryOut(Call call) throws IOException {
        switch (call.command()) {
            case ENABLE, DISABLE -> {
                boolean enabled = call.command() == ConsoleCommand.ENABLE;
                call.controls().setEnabled(enabled);
                done(call, "", "enabled", enabled);
            }
            case SWEEP -> sweep(call);
            case SWEEP_TIME -> {
                Duration interval = sweepTime(call.argument());
                call.controls().setInterval(interval);
                done(call, "", "interval_ms", interval.toMillis());
            }
            case CLEAR_COUNTERS -> done(call, "", "ports", clearCounters(call));
            case DUMP_COUNTERS ->
                call.reply("", Map.of("file", DumpFile.write(call).toString()));
            case CLEAR_REDIR -> clearRedirections(call);
            case SET_RM_NODES, CLEAR_RM_NODES -> {
                boolean removes = call.command() == ConsoleCommand.SET_RM_NODES;
                Controls controls = call.controls();
                MissingNodes.settle(call);
                controls.setRemovesMissingNodes(removes);
                done(call, "", "remove_missing_nodes", removes);
            }
            case CLEAR_INACTIVE -> {
                long removed = MissingNodes.removeAll(call);
                done(call, "Removed " + removed + " nodes from Database", "nodes", removed);
            }
            case SET_QUERY_CPI, CLEAR_QUERY_CPI ->
                askCapabilities(call, call.command() == ConsoleCommand.SET_QUERY_CPI);
            case STATUS, PRINT_COUNTERS, PRINT_ERRORS, DUMP_REDIR -> new PerfmgrQuery().carryOut(call);
        }
    }

    private static void sweep(Call call) throws IOException {
        boolean enabled = call.controls().isEnabled();
        if (enabled) {
            call.controls().sweepNow();
        } else {
            call.answer().note("Nothing is read while sweeps are disabled. 'fabtally perfmgr enable' starts them.");
        }
        call.reply("sweep initiated...", Map.of("initiated", enabled));
    }

    private static Duration sweepTime(String text) {
        if (text.isEmpty()) {
            throw new UsageException("sweep_time requires a time period (in seconds) to be specified");
        }
        long seconds = text.matches("\\d{1,9}s?") ? Long.parseLong(text.replace("s", "")) : 0;
        if (seconds < 1 || seconds > SWEEP_TIME_SECONDS_MAX) {
            throw new UsageException(
                    "sweep_time requires a positive time period (in seconds) to be specified, from 1 to "
                            + SWEEP_TIME_SECONDS_MAX);
        }
        return Duration.ofSeconds(seconds);
    }

    private static int clearCounters(Call call) {
        History history = call.source().history();
        return history.extent()
                .map(extent -> {
                    BitSet ports = new BitSet();
                    ports.set(0, history.topology().portCount());
                    return ClearMarks.clear(
                            call.source().shelf(),
                            history,
                            extent.toMs(),
                            ports,
                            history.topology().fabric().counterBits());
                })
                .orElse(0);
    }

    private static void clearRedirections(Call call) throws IOException {
        RedirectionTable table = new RedirectionTable(call);
        if (table.namesNoNode()) {
            call.sayNotFound();
        } else {
            done(call, table.caveat(), "ports", table.clear());
        }
    }

    private static void askCapabilities(Call call, boolean asks) throws IOException {
        call.controls().setAsksCapabilities(asks);
        if (!asks) {
            call.answer()
                    .note("Nodes that join or restart are now read for their 32-bit counters only, which fill within"
                            + " seconds. 'fabtally perfmgr set_query_cpi' undoes this.");
        }
        done(call, "", "query_class_port_info", asks);
    }

    /** Logged, since whoever reads the history later will wonder at the change. */
    private static void done(Call call, String text, String name, Object value) throws IOException {
        LOG.info("perfmgr {}", (call.command().label() + " " + call.argument()).strip());
        call.reply(text, Map.of(name, value));
    }
}
