package org.fabtally.agent.collect.request;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.agrona.BitUtil;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.fabtally.agent.collect.request.Request.Lane;
import org.fabtally.transport.LocalPort;
import org.fabtally.transport.MadAddress;
import org.fabtally.transport.MadChannel;
import org.fabtally.transport.MadReceiver;
import org.fabtally.transport.MadReceiver.Failure;
import org.fabtally.transport.mad.Mad;
import org.fabtally.transport.mad.Wire;
import org.jspecify.annotations.Nullable;

/**
 * The one way to the channel: bounds what is in flight, paces it, and matches replies and timeouts to requests. Every
 * send has a new TID, so a late or doubled reply matches nothing. Loop thread only.
 *
 * <p>The waiting queues are bounded by their users, each of which has a fixed number of requests.
 */
public final class Dispatcher implements MadReceiver {
    /** The SA may take seconds to put a large table together. */
    private static final long SA_TIMEOUT_NANOS_MIN = TimeUnit.SECONDS.toNanos(5);

    /** That makes 40 s, after which the kernel gives up on a table anyway. */
    private static final int SA_DOUBLINGS_MAX = 3;

    private static final int SA_WINDOW = 4;
    private static final long PACING_BURST_NANOS = TimeUnit.MILLISECONDS.toNanos(5);
    private static final Lane[] LANES = Lane.values();

    private final MadChannel channel;
    private final Clock clock;
    private final Limits limits;
    private final Counts counts;
    private final int windowMax;
    private final long nanosPerMad;
    private final @Nullable Request[] byTid;
    private final List<ArrayDeque<Request>> waiting = new ArrayList<>();
    private final List<Request> expired = new ArrayList<>();
    private final UnsafeBuffer mad = new UnsafeBuffer(ByteBuffer.allocateDirect(MadChannel.MAD_BYTES_MAX));
    private final MadAddress address = new MadAddress();
    private LocalPort localPort;
    private Wire wire = Wire.first();
    private int nextTid;
    private int inFlight;
    private int smpsInFlight;
    private int saInFlight;
    private long nowNanos;
    private boolean hasHeard;
    private boolean isOverdue;
    private long overdueNanos;
    private int repliesPerhapsWaiting;
    private long earliestDeadlineNanos;
    private long nextSendNanos;

    public Dispatcher(MadChannel channel, Clock clock, Limits limits, Counts counts, int firstTid) {
        this.channel = channel;
        this.clock = clock;
        this.limits = limits;
        this.counts = counts;
        this.nextTid = firstTid;
        int wanted = limits.window() + limits.smpWindow() + SA_WINDOW;
        windowMax = Math.min(channel.windowMax(), wanted);
        nanosPerMad = limits.madsPerSecond() == 0 ? 0 : -Math.floorDiv(-1_000_000_000L, limits.madsPerSecond());
        // Room for as many again that wait out a Busy reply, and slack so that a free slot is found at once.
        byTid = new Request[BitUtil.findNextPositivePowerOfTwo(4 * wanted)];
        for (int i = 0; i < LANES.length; i++) {
            waiting.add(new ArrayDeque<>());
        }
        localPort = channel.localPort();
        nowNanos = clock.nanoTime();
        earliestDeadlineNanos = nowNanos;
        nextSendNanos = nowNanos;
    }

    public Limits limits() {
        return limits;
    }

    /** The fabric's own once discovery has found the local node. */
    public Wire wire() {
        return wire;
    }

    public void speak(Wire ofFabric) {
        wire = ofFabric;
    }

    public Counts counts() {
        return counts;
    }

    public int performanceInFlight() {
        return inFlight - smpsInFlight - saInFlight;
    }

    /** As of the last {@link #refreshLocalPort}. */
    public LocalPort localPort() {
        return localPort;
    }

    public LocalPort refreshLocalPort() {
        localPort = channel.localPort();
        return localPort;
    }

    /** The time of the reply or the turn being handled. */
    public long nowNanos() {
        return nowNanos;
    }

    public void submit(Lane lane, Request request) {
        request.lane = lane;
        waiting.get(lane.ordinal()).add(request);
    }

    /** Submits a request again after its target said that it was busy. */
    public void resubmitAfterPause(Request request) {
        counts.increment(Count.BUSY_REPLIES);
        request.sent = false;
        place(request, limits.timeoutNanos() / 8);
    }

    @Override
    public void onReply(MadAddress from, DirectBuffer buffer, int offset, int length) {
        hasHeard = true;
        repliesPerhapsWaiting--;
        if (length < Mad.HEADER_BYTES || !Mad.isResponse(buffer, offset)) {
            counts.increment(Count.MALFORMED_REPLIES);
            return;
        }
        Request request = sentWith(Mad.tid(buffer, offset));
        if (request == null
                || request.managementClass != Mad.managementClass(buffer, offset)
                || (request.lane == Lane.PERFORMANCE && from.lid() != request.lid)) {
            counts.increment(Count.UNMATCHED_REPLIES);
            return;
        }
        nowNanos = clock.nanoTime();
        retire(request);
        request.onReply(buffer, offset, length);
    }

    @Override
    public void onFailure(int tid, Failure failure) {
        Request request = sentWith(tid);
        if (request != null) {
            nowNanos = clock.nanoTime();
            fail(request, failure);
        }
    }

    /** Starts a turn of the loop: reads the clock, and fails what is overdue. */
    public void expire() {
        nowNanos = clock.nanoTime();
        if (!hasReadWhatCameInTime()) {
            return;
        }
        earliestDeadlineNanos = nowNanos + TimeUnit.DAYS.toNanos(1);
        for (Request request : byTid) {
            if (request != null && overdueNanos - request.deadlineNanos >= 0) {
                expired.add(request);
            } else if (request != null) {
                noteDeadline(request.deadlineNanos);
            }
        }
        for (Request request : expired) {
            if (request.sent) {
                fail(request, Failure.TIMED_OUT);
            } else {
                byTid[slotOf(request.tid)] = null;
                submit(request.lane, request);
            }
        }
        expired.clear();
    }

    /**
     * Replies may have come while this thread was stalled. So a deadline counts only once a later poll has found
     * nothing, or as many replies have been read as could have been waiting.
     */
    private boolean hasReadWhatCameInTime() {
        boolean isFlowing = hasHeard;
        hasHeard = false;
        if (isOverdue) {
            isOverdue = isFlowing && repliesPerhapsWaiting > 0;
            return !isOverdue;
        }
        isOverdue = nowNanos - earliestDeadlineNanos >= 0;
        overdueNanos = nowNanos;
        repliesPerhapsWaiting = inFlight;
        return false;
    }

    /** Ends a turn: sends what the bounds allow, and returns the nanoseconds until it needs another. */
    public long sendWaiting() {
        nowNanos = clock.nanoTime();
        for (Lane lane : LANES) {
            ArrayDeque<Request> queue = waiting.get(lane.ordinal());
            int sent = 0;
            while (!queue.isEmpty() && hasRoom(lane) && nowNanos - nextSendNanos >= 0) {
                send(queue.remove());
                sent++;
            }
            if (sent > 0) {
                counts.add(countOf(lane), sent);
            }
            if (!queue.isEmpty() && hasRoom(lane)) {
                return Math.max(0, Math.min(nextSendNanos - nowNanos, earliestDeadlineNanos - nowNanos));
            }
        }
        return Math.max(0, earliestDeadlineNanos - nowNanos);
    }

    private boolean hasRoom(Lane lane) {
        return inFlight < windowMax
                && switch (lane) {
                    case URGENT_SMP, SMP -> smpsInFlight < limits.smpWindow();
                    case SA -> saInFlight < SA_WINDOW;
                    case PERFORMANCE -> performanceInFlight() < limits.window();
                };
    }

    private static Count countOf(Lane lane) {
        return switch (lane) {
            case URGENT_SMP, SMP -> Count.SMPS;
            case SA -> Count.SA_QUERIES;
            case PERFORMANCE -> Count.PERFORMANCE_MADS;
        };
    }

    private void send(Request request) {
        long timeoutNanos = request.lane == Lane.SA ? saTimeoutNanos(request) : limits.timeoutNanos();
        request.encode(mad, address);
        request.sent = true;
        request.sentNanos = nowNanos;
        request.managementClass = Mad.managementClass(mad, 0);
        request.lid = address.lid();
        // The device reports most timeouts itself, on a clock that starts later; ours is for those it never reports.
        place(request, timeoutNanos + timeoutNanos / 16);
        account(request.lane, 1);
        if (nanosPerMad > 0) {
            long creditFromNanos = nowNanos - PACING_BURST_NANOS;
            nextSendNanos = (nextSendNanos - creditFromNanos > 0 ? nextSendNanos : creditFromNanos) + nanosPerMad;
        }
        Mad.putTid(mad, request.tid);
        channel.send(address, mad, 0, request.length, (int) Math.max(1, TimeUnit.NANOSECONDS.toMillis(timeoutNanos)));
    }

    /** The kernel drops a table whose last segment comes after the timeout, so each try waits twice as long. */
    private long saTimeoutNanos(Request request) {
        return Math.max(limits.timeoutNanos(), SA_TIMEOUT_NANOS_MIN << Math.min(request.timeouts, SA_DOUBLINGS_MAX));
    }

    private void place(Request request, long forNanos) {
        while (byTid[slotOf(nextTid)] != null) {
            nextTid++;
        }
        request.tid = nextTid++;
        request.deadlineNanos = nowNanos + forNanos;
        byTid[slotOf(request.tid)] = request;
        noteDeadline(request.deadlineNanos);
    }

    private void noteDeadline(long deadlineNanos) {
        if (deadlineNanos - earliestDeadlineNanos < 0) {
            earliestDeadlineNanos = deadlineNanos;
        }
    }

    private @Nullable Request sentWith(int tid) {
        Request request = byTid[slotOf(tid)];
        return request != null && request.sent && request.tid == tid ? request : null;
    }

    private void fail(Request request, Failure failure) {
        if (failure == Failure.TIMED_OUT) {
            counts.increment(Count.TIMEOUTS);
            request.timeouts++;
        }
        retire(request);
        request.onFailure(failure);
    }

    private void retire(Request request) {
        byTid[slotOf(request.tid)] = null;
        account(request.lane, -1);
    }

    private void account(Lane lane, int change) {
        inFlight += change;
        if (lane == Lane.SA) {
            saInFlight += change;
        } else if (lane != Lane.PERFORMANCE) {
            smpsInFlight += change;
        }
    }

    private int slotOf(int tid) {
        return tid & (byTid.length - 1);
    }
}
