package org.fabtally.agent.perfmgr;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.fabtally.agent.collect.VirtualClock;
import org.fabtally.agent.collect.VirtualCollector;
import org.fabtally.agent.collect.settings.CollectorSettings;
import org.fabtally.emulator.EmulatedFabric;
import org.fabtally.emulator.blueprint.Blueprint;
import org.fabtally.model.Counter;
import org.fabtally.model.PortKey;
import org.fabtally.model.Sweep;
import org.fabtally.model.memory.MemoryHistory;
import org.junit.jupiter.api.Test;

class SweepLogTest {
    private static final PortKey ADMIN = new PortKey(0x100, 1);
    private static final PortKey HOST = new PortKey(0x110, 1);
    private static final PortKey LEAF = new PortKey(0xA01, 2);

    private static final Blueprint WIRING = Blueprint.builder()
            .addAdapter(ADMIN.guid(), "admin", 1)
            .addAdapter(HOST.guid(), "cn\"1\n%s", 1)
            .addSwitch(LEAF.guid(), "leaf1", 8)
            .cable(LEAF.guid(), 1, ADMIN.guid(), 1)
            .cable(LEAF.guid(), 2, HOST.guid(), 1)
            .localPort(ADMIN)
            .build();

    private final VirtualClock clock = new VirtualClock(1_772_366_400_000L);
    private final MemoryHistory history = new MemoryHistory();
    private EmulatedFabric fabric = new EmulatedFabric(WIRING, 1, clock::nanoTime);
    private VirtualCollector collector =
            new VirtualCollector(CollectorSettings.DEFAULTS, fabric.attach(), history, clock);
    private final OutsideClears clears = new OutsideClears();
    private final List<String> warnings = new ArrayList<>();
    private ErrorLog log = new ErrorLog(true, 0, 50);

    /** Returns the lines on errors. */
    private List<String> sweep() {
        Sweep before = history.resumption().lastSweep();
        collector.runSweeps(1);
        Sweep now = history.resumption().lastSweep();
        if (before == null) {
            return List.of();
        }
        clears.warning(before, now, history.topology()).ifPresent(warnings::add);
        return log.lines(before, now, history.topology());
    }

    @Test
    void aRiseIsLoggedOnceWithBothEndsAndWhatWasThereBeforeIsNot() {
        fabric.port(LEAF).add(Counter.LOCAL_LINK_INTEGRITY_ERRORS, 5);
        sweep();
        assertThat(log.lines(
                        new Sweep(history.resumption().lastSweep().info(), List.of()),
                        history.resumption().lastSweep(),
                        history.topology()))
                .isEmpty();
        fabric.port(LEAF).add(Counter.LOCAL_LINK_INTEGRITY_ERRORS, 2);
        assertThat(sweep())
                .containsExactly(
                        "perfmgr_log_errors: ERR 543A: LocalLinkIntegrityErrors : 2 : node \"leaf1\" (NodeGUID:"
                                + " 0xa01) : port 2 connected to \"cn\\x221\\x0a%s\" (NodeGUID: 0x110) : port 1");
        assertThat(sweep()).isEmpty();
    }

    @Test
    void pastTheBoundTheGravestAreLoggedAndTheRestCounted() {
        log = new ErrorLog(true, 0, 2);
        sweep();
        fabric.port(ADMIN).add(Counter.VL15_DROPPED, 900);
        fabric.port(ADMIN).add(Counter.SYMBOL_ERROR, 1);
        fabric.port(HOST).add(Counter.SYMBOL_ERROR, 3);
        fabric.port(LEAF).add(Counter.RECEIVE_ERRORS, 8);
        assertThat(sweep())
                .satisfiesExactly(
                        line -> assertThat(line).contains("ERR 5434: PortRcvErrors : 8 "),
                        line -> assertThat(line).contains("ERR 5431: SymbolErrorCounter : 3 "),
                        line -> assertThat(line).contains("2 more increases"));
    }

    @Test
    void waitingIsLoggedFromItsThreshold() {
        log = new ErrorLog(false, 1000, 50);
        fabric.stopTraffic();
        sweep();
        fabric.port(HOST).add(Counter.TRANSMIT_WAIT, 999);
        fabric.port(HOST).add(Counter.SYMBOL_ERROR, 1);
        fabric.port(LEAF).add(Counter.TRANSMIT_WAIT, 1000);
        assertThat(sweep()).singleElement().asString().contains("ERR 543D: XmitWait : 1000 : node \"leaf1\"");
    }

    @Test
    void theThirdClearInADayWarnsAndThenOneAnHour() {
        clearFromOutside(2);
        assertThat(warnings).isEmpty();
        clearFromOutside(4);
        assertThat(warnings).singleElement().asString().contains("keeps clearing counters, this time on leaf1 port 2.");
        collector.runFor(Duration.ofHours(1));
        clearFromOutside(1);
        assertThat(warnings).hasSize(2);
    }

    @Test
    void aHostThatRestartsBetweenTwoSweepsIsNoClear() {
        for (int i = 0; i < 5; i++) {
            fabric.port(HOST).add(Counter.SYMBOL_ERROR, 9);
            sweep();
            fabric.port(HOST).clearCounters();
            fabric.port(LEAF).add(Counter.LINK_DOWNED, 1);
            assertThat(sweep()).hasSize(1);
        }
        assertThat(warnings).isEmpty();
    }

    @Test
    void omniPathsRoutineReplaysAreNotLoggedAndItsOwnErrorsAre() {
        useOmniPath();
        sweep();
        fabric.port(LEAF).add(Counter.LOCAL_LINK_INTEGRITY_ERRORS, 5000);
        fabric.port(LEAF).add(Counter.UNCORRECTABLE_ERRORS, 2);
        assertThat(sweep()).singleElement().asString().startsWith("perfmgr_log_errors: UncorrectableErrors : 2 : ");
    }

    @Test
    void onOmniPathTheWarningNamesItsOwnSuspects() {
        useOmniPath();
        clearFromOutside(3);
        assertThat(warnings).singleElement().asString().contains("manager's PM").doesNotContain("OpenSM");
    }

    private void useOmniPath() {
        fabric = new EmulatedFabric(WIRING.asOmniPath(), 1, clock::nanoTime);
        collector = new VirtualCollector(CollectorSettings.DEFAULTS, fabric.attach(), history, clock);
    }

    private void clearFromOutside(int times) {
        for (int i = 0; i < times; i++) {
            fabric.port(LEAF).add(Counter.RECEIVE_ERRORS, 9);
            sweep();
            fabric.port(LEAF).clearCounters();
            sweep();
        }
    }
}
