package org.fabtally.agent.collect.plan;

import java.util.function.Supplier;
import org.fabtally.agent.collect.discovery.Discovery;
import org.fabtally.agent.collect.request.Dispatcher;
import org.fabtally.agent.collect.request.EventSink;
import org.fabtally.agent.collect.settings.ReadPolicy;

/** What every part of a sweep works with, for as long as one channel is open. */
public record Fabric(
        Dispatcher dispatcher,
        Discovery discovery,
        SweepPlan plan,
        Redirections redirections,
        Supplier<ReadPolicy> policy,
        EventSink events) {
    public String labelOf(int portId) {
        return plan.topology().labelOf(plan.topology().port(portId).key());
    }

    public String nameOf(Target target) {
        return plan.topology().nameOf(target.holder.guid());
    }
}
