package org.fabtally.transport.testing;

import java.lang.management.ManagementFactory;
import java.nio.ByteOrder;
import java.util.BitSet;
import java.util.concurrent.CompletableFuture;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.fabtally.transport.ChannelSource;
import org.fabtally.transport.MadAddress;
import org.fabtally.transport.MadChannel;
import org.fabtally.transport.MadLoop;
import org.fabtally.transport.MadWorker;

/** Sends one request many times, keeping the channel's whole window full. */
public final class Flood implements MadWorker {
    /** @param allocatedBytes on the loop's thread, during the second half */
    public record Outcome(int distinctReplies, long allocatedBytes) {}

    private final com.sun.management.ThreadMXBean threads =
            (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    private final CompletableFuture<Outcome> outcome = new CompletableFuture<>();
    private final MadAddress to;
    private final UnsafeBuffer mad;
    private final int total;
    private final BitSet answered;
    private MadChannel channel;
    private int sent;
    private int settled;
    private long allocatedByHalfway;

    private Flood(Request request, int total) {
        to = request.to();
        mad = new UnsafeBuffer(request.mad());
        this.total = total;
        answered = new BitSet(total);
    }

    public static Outcome run(ChannelSource source, Request request, int total) {
        Flood flood = new Flood(request, total);
        try (MadLoop loop = MadLoop.start(source, flood)) {
            Client.await(CompletableFuture.anyOf(flood.outcome, loop.termination()));
            return flood.outcome.join();
        }
    }

    @Override
    public void onOpened(MadChannel opened) {
        channel = opened;
    }

    @Override
    public void onUnavailable(String reason) {
        if (channel != null) {
            throw new AssertionError(reason);
        }
    }

    @Override
    public long work() {
        while (channel != null && sent < total && sent - settled < channel.windowMax()) {
            mad.putInt(12, sent++, ByteOrder.BIG_ENDIAN);
            channel.send(to, mad, 0, mad.capacity(), Request.PATIENT_MS);
        }
        return Long.MAX_VALUE;
    }

    @Override
    public void onReply(MadAddress from, DirectBuffer buffer, int offset, int length) {
        answered.set(buffer.getInt(offset + 12, ByteOrder.BIG_ENDIAN));
        settle();
    }

    @Override
    public void onFailure(int tid, Failure failure) {
        settle();
    }

    private void settle() {
        if (++settled == total / 2) {
            allocatedByHalfway = threads.getCurrentThreadAllocatedBytes();
        } else if (settled == total) {
            long allocated = threads.getCurrentThreadAllocatedBytes() - allocatedByHalfway;
            outcome.complete(new Outcome(answered.cardinality(), allocated));
        }
    }
}
