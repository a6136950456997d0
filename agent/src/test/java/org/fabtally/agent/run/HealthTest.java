package org.fabtally.agent.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.fabtally.agent.collect.election.Role;
import org.fabtally.agent.collect.loop.CollectorStatus;
import org.fabtally.agent.collect.loop.CollectorStatus.State;
import org.fabtally.agent.standby.GroupStatus;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HealthTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            COLLECTING | ''      | ''     |           |
            COLLECTING | ''      | ''     | Disk full | Disk full
            STANDBY    | ''      | ''     |           |
            STANDBY    | ''      | ''     | Disk full | Disk full
            STANDBY    | ''      | Behind | Disk full | Behind
            WAITING    | ''      | ''     |           | The agent is waiting.
            WAITING    | no port | ''     | Disk full | The agent is waiting: no port
            """)
    void theFirstReasonIsGiven(State state, String detail, String groupTrouble, String storage, String expected) {
        CollectorStatus collector = new CollectorStatus(state, detail, null, 1000, 0, 0, Map.of());
        Role role = state == State.STANDBY ? Role.STANDBY : Role.MASTER;
        GroupStatus group = new GroupStatus(role, 0, "", groupTrouble, "", "", List.of());

        assertThat(Health.trouble(collector, Optional.of(group), Optional.ofNullable(storage)))
                .isEqualTo(Optional.ofNullable(expected));
    }
}
