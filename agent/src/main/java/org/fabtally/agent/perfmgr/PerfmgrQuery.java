package org.fabtally.agent.perfmgr;

import java.io.IOException;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Map;
import org.fabtally.agent.collect.loop.Controls;
import org.fabtally.agent.settings.Setting;
import org.fabtally.agent.text.UsageException;

/** The console's commands that change nothing. Here dump_counters gives the dump itself, and writes no file. */
public final class PerfmgrQuery extends ConsoleQuery {
    @Override
    void carryOut(Call call) throws IOException {
        switch (call.command()) {
            case STATUS -> status(call);
            case PRINT_COUNTERS -> CounterListing.print(call, CounterForms.Form.HUMAN);
            case PRINT_ERRORS -> CounterListing.print(call, CounterForms.Form.ERRORS_ONLY);
            case DUMP_COUNTERS -> CounterListing.dump(call).answer(null);
            case DUMP_REDIR -> new RedirectionTable(call).dump();
            default ->
                throw new UsageException(call.command().label() + " changes the agent. POST it to perfmgr_control.");
        }
    }

    private static void status(Call call) throws IOException {
        Controls controls = call.controls();
        boolean enabled = controls.isEnabled();
        boolean sweeping = controls.isSweeping();
        int inFlight = controls.requestsInFlight();
        long intervalMs = controls.interval().toMillis();
        int window = call.settings().integer(Setting.WINDOW);
        boolean asks = controls.policy().asksCapabilities();
        Map<String, Object> facts = new LinkedHashMap<>();
        facts.put("enabled", enabled);
        facts.put("sweeping", sweeping);
        facts.put("interval_ms", intervalMs);
        facts.put("requests_in_flight", inFlight);
        facts.put("window", window);
        facts.put("remove_missing_nodes", call.removesMissingNodes());
        facts.put("query_class_port_info", asks);
        String hindrance = call.agent().collector().detail();
        if (enabled && !hindrance.isEmpty()) {
            call.answer().note(hindrance);
        }
        call.reply(
                """
                Performance Manager status:
                state                        : %s
                sweep state                  : %s
                sweep time                   : %ss
                outstanding queries/max      : %d/%d
                remove missing nodes from DB : %s
                query ClassPortInfo          : %s
                """.formatted(
                        enabled ? "Enabled" : "Disabled",
                        sweeping ? "Active" : "Sleeping",
                        BigDecimal.valueOf(intervalMs, 3).stripTrailingZeros().toPlainString(),
                        inFlight,
                        window,
                        ConsoleText.truth(call.removesMissingNodes()),
                        ConsoleText.truth(asks)),
                facts);
    }
}
