package org.fabtally.agent.collect.dialect;

import java.util.Arrays;
import org.agrona.DirectBuffer;
import org.fabtally.agent.collect.plan.Fabric;
import org.fabtally.agent.collect.plan.Target;
import org.fabtally.agent.collect.read.Decoded;
import org.fabtally.agent.collect.read.Read;
import org.fabtally.agent.collect.read.ReadingSink;
import org.fabtally.agent.collect.read.Sweeper;
import org.fabtally.model.Counter;
import org.fabtally.model.PortKey;
import org.fabtally.transport.mad.CounterSources;
import org.fabtally.transport.mad.OmniPathErrorInfo;
import org.fabtally.transport.mad.OmniPathPerf;
import org.fabtally.transport.mad.OmniPathPerf.Kind;

/**
 * Reads an adapter's port with PortStatus, or several of a switch's with DataPortCounters and then the errors of those
 * whose summary moved. Last comes ErrorInfo, for the ports that may have something new in it.
 */
final class OmniPathRead extends OmniPathCall implements Read {
    private static final Target UNUSED = new Target(new PortKey(0, 0), 0);

    /** Stands in {@link Target#sources} for "nothing has cast doubt on what is known of this node". */
    private static final CounterSources TRUSTED = new CounterSources(0, 0);

    private final Sweeper sweeper;
    private final ReadingSink sink;
    private final OmniPathDialect dialect;
    private final Decoded[] readings;
    private final int[] numbers;
    private final long[] summaries;
    private final long[] readNanos;
    private int count;
    private int tries;

    /** A bit for each of the readings that has its values. */
    private int complete;

    /** The one that PortStatus is asked for. */
    private int single;

    OmniPathRead(Fabric fabric, Sweeper sweeper, ReadingSink sink, OmniPathDialect dialect) {
        super(fabric, UNUSED);
        this.sweeper = sweeper;
        this.sink = sink;
        this.dialect = dialect;
        readings = new Decoded[dialect.portsPerRead()];
        Arrays.setAll(readings, i -> new Decoded(dialect.vls));
        numbers = new int[readings.length];
        summaries = new long[readings.length];
        readNanos = new long[readings.length];
    }

    @Override
    public Target target() {
        return target;
    }

    @Override
    public int portId() {
        return readings[0].portId;
    }

    @Override
    public int tries() {
        return tries;
    }

    @Override
    public long askedNanos() {
        return sentNanos();
    }

    @Override
    public void start(Target newTarget, int work) {
        target = newTarget;
        tries = Target.triesOf(work);
        if (target.sources == null) {
            target.sources = TRUSTED;
            Arrays.stream(target.portIds).forEach(dialect.errors::distrust);
        }
        int first = Arrays.binarySearch(target.portIds, Target.portIdOf(work));
        count = Math.min(readings.length, target.portIds.length - first);
        complete = 0;
        request.begin(Kind.DATA_PORT_COUNTERS, dialect.vls);
        for (int i = 0; i < count; i++) {
            readings[i].portId = target.portIds[first + i];
            readings[i].errorsUnproven = false;
            numbers[i] = fabric.plan().numberOf(readings[i].portId);
            request.addPort(numbers[i]);
        }
        if (count == 1) {
            askStatus(0);
        } else {
            send();
        }
    }

    @Override
    void onData(DirectBuffer buffer, int mad) {
        sweeper.onHeard(this);
        switch (request.kind()) {
            case PORT_STATUS -> onStatus(buffer, mad);
            case DATA_PORT_COUNTERS -> onDataCounters(buffer, mad);
            case ERROR_PORT_COUNTERS -> onErrorCounters(buffer, mad);
            default -> onErrorInfo(buffer, mad);
        }
    }

    @Override
    void onRefused(int status) {
        sweeper.onHeard(this);
        switch (request.kind()) {
            case PORT_STATUS -> {
                sweeper.noteRefusal(target, readings[single].portId, status);
                askStatus(single + 1);
            }
            case ERROR_INFO -> goWithoutErrorInfo();
            default -> {
                // One port must not cost the others their readings. But this may as well be another node.
                target.inDoubt = true;
                askStatus(0);
            }
        }
    }

    @Override
    void onSilence() {
        if (request.kind() == Kind.ERROR_INFO) {
            goWithoutErrorInfo();
        } else {
            sweeper.onTimeout(this);
        }
    }

    private void askStatus(int index) {
        single = index;
        if (index == count) {
            askErrorInfo();
        } else {
            complete &= ~(1 << index);
            request.begin(Kind.PORT_STATUS, dialect.vls).addPort(numbers[index]);
            send();
        }
    }

    private void onStatus(DirectBuffer buffer, int mad) {
        Decoded reading = readings[single];
        request.decode(buffer, request.blockOf(numbers[single], mad), reading.values);
        readNanos[single] = sentNanos();
        takeErrors(single, dialect.errors.sumOf(reading));
        askStatus(single + 1);
    }

    private void onDataCounters(DirectBuffer buffer, int mad) {
        for (int i = 0; i < count; i++) {
            int block = request.blockOf(numbers[i], mad);
            request.decode(buffer, block, readings[i].values);
            summaries[i] = OmniPathPerf.errorSummary(buffer, block);
            readNanos[i] = sentNanos();
        }
        request.begin(Kind.ERROR_PORT_COUNTERS, dialect.vls);
        for (int i = 0; i < count; i++) {
            if (dialect.errors.fill(readings[i], summaries[i])) {
                complete |= 1 << i;
            } else {
                request.addPort(numbers[i]);
            }
        }
        if (request.hasPorts()) {
            send();
        } else {
            askErrorInfo();
        }
    }

    private void onErrorCounters(DirectBuffer buffer, int mad) {
        for (int i = 0; i < count; i++) {
            if (request.hasPort(numbers[i])) {
                request.decode(buffer, request.blockOf(numbers[i], mad), readings[i].values);
                readings[i].errorsUnproven = dialect.errors.sumOf(readings[i]) != summaries[i];
                takeErrors(i, summaries[i]);
            }
        }
        askErrorInfo();
    }

    private void takeErrors(int index, long summary) {
        complete |= 1 << index;
        dialect.latches.onChanged(readings[index].portId, dialect.errors.take(readings[index], summary));
    }

    private void askErrorInfo() {
        request.begin(Kind.ERROR_INFO, 0);
        for (int i = 0; i < count; i++) {
            if (isComplete(i) && dialect.latches.isWanted(readings[i].portId)) {
                request.addPort(numbers[i]);
            }
        }
        if (request.hasPorts()) {
            send();
        } else {
            deliver();
        }
    }

    private void onErrorInfo(DirectBuffer buffer, int mad) {
        for (int i = 0; i < count; i++) {
            if (request.hasPort(numbers[i])) {
                target.inDoubt |= dialect.latches.offer(
                        readings[i].portId, OmniPathErrorInfo.read(buffer, request.blockOf(numbers[i], mad)));
            }
        }
        deliver();
    }

    private void goWithoutErrorInfo() {
        for (int i = 0; i < count; i++) {
            if (request.hasPort(numbers[i])) {
                dialect.latches.onUnanswered(readings[i].portId);
            }
        }
        deliver();
    }

    private void deliver() {
        for (int i = 0; i < count; i++) {
            Decoded reading = readings[i];
            if (isComplete(i)) {
                reading.values[Counter.LANES_DOWN.id()] = dialect.lanesDown(reading.portId);
                reading.records = dialect.latches.recordsOf(reading.portId);
                sweeper.noteRead(reading.portId);
                sink.onDecoded(reading, readNanos[i]);
            }
            fabric.plan().onAnswered(reading.portId);
        }
        sweeper.onAnswered(this);
    }

    private boolean isComplete(int index) {
        return (complete >>> index & 1) != 0;
    }
}
