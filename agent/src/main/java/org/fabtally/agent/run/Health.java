package org.fabtally.agent.run;

import java.util.Locale;
import java.util.Optional;
import org.fabtally.agent.collect.loop.CollectorStatus;
import org.fabtally.agent.standby.GroupStatus;

/** Whether an agent does its job: a master's is to record, and a standby's to be able to take over without loss. */
final class Health {
    private Health() {}

    /** The first reason why not; empty if it does. */
    static Optional<String> trouble(CollectorStatus collector, Optional<GroupStatus> group, Optional<String> storage) {
        if (collector.state() == CollectorStatus.State.STANDBY) {
            return group.map(GroupStatus::trouble)
                    .filter(text -> !text.isEmpty())
                    .or(() -> storage);
        }
        if (collector.state() != CollectorStatus.State.COLLECTING) {
            return Optional.of("The agent is " + collector.state().name().toLowerCase(Locale.ROOT)
                    + (collector.detail().isEmpty() ? "." : ": " + collector.detail()));
        }
        return storage;
    }
}
