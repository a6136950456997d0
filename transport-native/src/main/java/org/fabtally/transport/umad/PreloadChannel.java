package org.fabtally.transport.umad;

import java.util.List;
import java.util.concurrent.TimeUnit;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.fabtally.model.FabtallyException;
import org.fabtally.transport.LocalPort;
import org.fabtally.transport.MadAddress;
import org.fabtally.transport.MadReceiver;
import org.fabtally.transport.MadReceiver.Failure;
import org.fabtally.transport.OpenChannel;
import org.fabtally.transport.io.Agent;
import org.fabtally.transport.io.FailedSends;
import org.fabtally.transport.io.Tids;
import org.fabtally.transport.libc.NativeMemory;

/**
 * The channel under ibsim's preload library. Its descriptor is unknown to the kernel, so there is no epoll and no
 * batch: each MAD is a call into libibumad, and the loop waits there, in short spells, while replies are due.
 */
final class PreloadChannel implements OpenChannel {
    /** With more, the sockets fill both ways and the library deadlocks with ibsim. */
    private static final int WINDOW_MAX = 128;

    private static final int MAD_BYTES = 256;
    /** The library copies no more of a reply. The rest is whatever its heap held. */
    private static final int SOUND_MAD_BYTES = 224;

    private static final long SPELL_MS_MAX = 2;
    private static final int LAST_REPLY_PATIENCE_MS = 200;

    private final Attachment attachment;
    private final Endpoint endpoint;
    private final FailedSends failures = new FailedSends();
    private final UnsafeBuffer request = NativeMemory.allocate(UmadRecord.USUAL_BYTES);
    private final UnsafeBuffer reply = NativeMemory.allocate(UmadRecord.USUAL_BYTES);
    private final UnsafeBuffer replyLength = NativeMemory.allocate(Integer.BYTES);
    private final MadAddress from = new MadAddress();
    private long unanswered;
    private long repliesDueUntilNanos = System.nanoTime();
    private boolean isClosed;

    PreloadChannel(Attachment attachment) {
        this.attachment = attachment;
        endpoint = attachment.endpoints().get(0);
    }

    @Override
    public LocalPort localPort() {
        return attachment.localPort();
    }

    @Override
    public int windowMax() {
        return WINDOW_MAX;
    }

    @Override
    public void send(MadAddress to, DirectBuffer buffer, int offset, int length, int timeoutMs) {
        Agent agent = Agent.of(buffer, offset);
        Integer agentId = agent == null ? null : endpoint.agentIds().get(agent);
        if (agentId == null || length > MAD_BYTES) {
            failures.add(Tids.of(buffer, offset), Failure.REFUSED);
            return;
        }
        UmadRecord.putHeader(request, 0, agentId, to, MAD_BYTES, timeoutMs);
        request.putBytes(UmadRecord.HEADER_BYTES, buffer, offset, length);
        request.setMemory(UmadRecord.HEADER_BYTES + length, MAD_BYTES - length, (byte) 0);
        if (LibIbumad.umad_send(endpoint.fd(), agentId, request.addressOffset(), MAD_BYTES, timeoutMs, 0) < 0) {
            throw new FabtallyException("""
                    ibsim went away, and its preload library cannot connect a second time.
                    Start fabtally again, or use --ibsim, which reconnects by itself.""");
        }
        unanswered++;
        long dueNanos = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(timeoutMs);
        if (dueNanos - repliesDueUntilNanos > 0) {
            repliesDueUntilNanos = dueNanos;
        }
    }

    @Override
    public void flush() {
        // Each request has gone already.
    }

    @Override
    public int poll(MadReceiver receiver) {
        int count = failures.deliver(receiver);
        for (; count < WINDOW_MAX && receive(0); count++) {
            reply.setMemory(UmadRecord.HEADER_BYTES + SOUND_MAD_BYTES, MAD_BYTES - SOUND_MAD_BYTES, (byte) 0);
            UmadRecord.deliver(reply, 0, UmadRecord.HEADER_BYTES + replyLength.getInt(0), from, receiver);
        }
        return count;
    }

    @Override
    public List<Integer> descriptors() {
        return List.of();
    }

    @Override
    public boolean linger(long nanosMax) {
        if (!failures.isEmpty()) {
            return true;
        }
        if (unanswered <= 0 || System.nanoTime() - repliesDueUntilNanos > 0) {
            return false;
        }
        if (nanosMax > 0) {
            // Rounded up, since a wait of zero would spin.
            LibIbumad.umad_poll(
                    endpoint.fd(), (int) Math.min(TimeUnit.NANOSECONDS.toMillis(nanosMax) + 1, SPELL_MS_MAX));
        }
        return true;
    }

    /** The library crashes the process on a reply to a closed port, so one that may still get some stays open. */
    @Override
    public void close() {
        if (isClosed) {
            return;
        }
        isClosed = true;
        while (unanswered > 0) {
            if (!receive(LAST_REPLY_PATIENCE_MS)) {
                return;
            }
        }
        attachment.close();
    }

    private boolean receive(int timeoutMs) {
        replyLength.putInt(0, MAD_BYTES);
        if (LibIbumad.umad_recv(endpoint.fd(), reply.addressOffset(), replyLength.addressOffset(), timeoutMs) < 0) {
            return false;
        }
        unanswered = Math.max(0, unanswered - 1);
        return true;
    }
}
