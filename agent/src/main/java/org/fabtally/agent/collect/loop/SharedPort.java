package org.fabtally.agent.collect.loop;

import java.util.function.IntSupplier;
import org.agrona.DirectBuffer;
import org.fabtally.agent.collect.election.Election;
import org.fabtally.transport.LocalPort;
import org.fabtally.transport.MadAddress;
import org.fabtally.transport.MadChannel;
import org.fabtally.transport.MadReceiver;
import org.fabtally.transport.MadWorker;
import org.fabtally.transport.mad.Mad;
import org.fabtally.transport.mad.PerfMgt;
import org.jspecify.annotations.Nullable;

/**
 * One channel for the election and, while this agent is master, for collecting. A standby has no worker here at all,
 * so nothing can make it sweep. Loop thread only.
 */
public final class SharedPort implements MadWorker, Mandate {

    private final Election election;
    private final Progress progress;
    private final Controls controls;
    private final IntSupplier electionTid = this::nextElectionTid;
    private @Nullable MadChannel channel;
    private @Nullable FabricWorker worker;
    private String unavailable = "";
    private int lastWorkerTid;
    private int electionTids;

    public SharedPort(Election election, Progress progress, Controls controls) {
        this.election = election;
        this.progress = progress;
        this.controls = controls;
        progress.set(CollectorStatus.State.STANDBY, "");
    }

    /** While there is no worker, on any thread: where a new worker's TIDs begin, clear of the late replies to the one before. */
    public int firstTid() {
        return lastWorkerTid + 1;
    }

    /** Half the range away from the worker's, which only ever count up. */
    private int nextElectionTid() {
        return ((lastWorkerTid + Integer.MIN_VALUE) & ~0xFFFF) | (electionTids++ & 0xFFFF);
    }

    public void admit(FabricWorker admitted) {
        worker = admitted;
        if (channel != null) {
            admitted.onOpened(new Share(channel));
        } else {
            admitted.onUnavailable(unavailable);
        }
    }

    public void dismiss() {
        worker = null;
    }

    @Override
    public boolean isSure() {
        return election.isSure();
    }

    @Override
    public boolean mayClearAfter(long sweepId) {
        return election.mayClearAfter(sweepId);
    }

    @Override
    public void onOpened(MadChannel opened) {
        channel = opened;
        election.onOpened(opened);
        if (worker != null) {
            worker.onOpened(new Share(opened));
        } else {
            progress.localPort = opened.localPort();
            progress.set(CollectorStatus.State.STANDBY, "");
        }
    }

    @Override
    public void onUnavailable(String reason) {
        channel = null;
        unavailable = reason;
        election.onUnavailable();
        if (worker != null) {
            worker.onUnavailable(reason);
        } else {
            progress.set(CollectorStatus.State.STANDBY, reason);
        }
    }

    @Override
    public void onReply(MadAddress from, DirectBuffer buffer, int offset, int length) {
        if (election.takesReply(buffer, offset, length)) {
            if (worker == null && channel != null) {
                progress.localPort = channel.localPort();
            }
        } else if (worker != null) {
            worker.onReply(from, buffer, offset, length);
        }
    }

    @Override
    public void onFailure(int tid, Failure failure) {
        if (!election.takesFailure(tid) && worker != null) {
            worker.onFailure(tid, failure);
        }
    }

    @Override
    public long work() {
        long waitNanos = election.work(electionTid);
        if (worker == null) {
            controls.onTurn(false, 0);
            return waitNanos;
        }
        return Math.min(waitNanos, worker.work());
    }

    /** The worker's side of the channel. */
    private final class Share implements MadChannel {
        private final MadChannel whole;

        Share(MadChannel whole) {
            this.whole = whole;
        }

        @Override
        public LocalPort localPort() {
            return whole.localPort();
        }

        @Override
        public int windowMax() {
            return Math.max(1, whole.windowMax() - 1);
        }

        /** The last guard: a Set that was already queued when the doubt arose is lost, as a network might lose it. */
        @Override
        public void send(MadAddress to, DirectBuffer buffer, int offset, int length, int timeoutMs) {
            lastWorkerTid = Mad.tid(buffer, offset);
            boolean isSet =
                    Mad.managementClass(buffer, offset) == PerfMgt.CLASS && buffer.getByte(offset + 3) == Mad.SET;
            if (!isSet || isSure()) {
                whole.send(to, buffer, offset, length, timeoutMs);
            }
        }

        @Override
        public void flush() {
            whole.flush();
        }

        @Override
        public int poll(MadReceiver receiver) {
            return whole.poll(receiver);
        }
    }
}
