package org.fabtally.agent.collect;

import java.util.ArrayList;
import java.util.List;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.fabtally.peers.fuzz.Input;
import org.fabtally.transport.LocalPort;
import org.fabtally.transport.MadAddress;
import org.fabtally.transport.MadReceiver;
import org.fabtally.transport.TimedChannel;
import org.fabtally.transport.mad.Mad;

/**
 * Injures an emulated fabric's replies as a fuzzer's input says, and watches what is sent. Each reply is handed over
 * in a buffer of just its length, so reading past its end throws.
 */
final class TamperedChannel implements TimedChannel {
    private static final int EDITS_MAX = 24;
    private static final int SENDS_MAX = 100_000;
    private static final int POLLS_MAX = 300_000;

    /** Decides which requests may go out. */
    interface Guard {
        void check(int managementClass, int method, int attribute);
    }

    /**
     * @param kind which sort of reply, in the order in which the sorts first came
     * @param first the first of that sort to be injured
     * @param every then each so many; zero for only once
     * @param injury for {@link Input#injure}
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Edit(int kind, int first, int every, byte[] injury) {
        boolean hits(int someKind, int count) {
            return someKind == kind && count >= first && (every == 0 ? count == first : (count - first) % every == 0);
        }
    }

    private final TimedChannel real;
    private final Guard guard;
    private final List<Edit> edits = new ArrayList<>();
    private final List<Integer> kinds = new ArrayList<>();
    private final List<Integer> counts = new ArrayList<>();
    private int sends;
    private int polls;

    TamperedChannel(TimedChannel real, Input script, Guard guard) {
        this.real = real;
        this.guard = guard;
        while (script.hasMore() && edits.size() < EDITS_MAX) {
            int kind = script.u8();
            int first = script.u8() % 32;
            int how = script.u8();
            // Mostly within the first 256 bytes, where the headers and most fields are.
            byte[] injury = {
                (byte) (how & 7), (byte) (how < 0xC0 ? 0 : how >> 3 & 7), (byte) script.u8(), (byte) script.u8()
            };
            edits.add(new Edit(kind % 16, first, kind / 16 % 4, injury));
        }
    }

    /** The fabric tells the truth from now on. */
    void mend() {
        edits.clear();
    }

    @Override
    public int poll(MadReceiver receiver) {
        if (++polls > POLLS_MAX) {
            throw new AssertionError("the loop spins");
        }
        return real.poll(new MadReceiver() {
            @Override
            public void onReply(MadAddress from, DirectBuffer buffer, int offset, int length) {
                byte[] reply = new byte[length];
                buffer.getBytes(offset, reply);
                reply = injured(reply, Mad.managementClass(buffer, offset) << 16 | Mad.attribute(buffer, offset));
                receiver.onReply(from, new UnsafeBuffer(reply), 0, reply.length);
            }

            @Override
            public void onFailure(int tid, Failure failure) {
                receiver.onFailure(tid, failure);
            }
        });
    }

    private byte[] injured(byte[] sound, int classAndAttribute) {
        if (!kinds.contains(classAndAttribute)) {
            kinds.add(classAndAttribute);
            counts.add(0);
        }
        int kind = kinds.indexOf(classAndAttribute);
        int count = counts.set(kind, counts.get(kind) + 1);
        byte[] reply = sound;
        for (Edit edit : edits) {
            reply = edit.hits(kind, count) ? new Input(edit.injury).injure(reply) : reply;
        }
        return reply;
    }

    @Override
    public void send(MadAddress to, DirectBuffer buffer, int offset, int length, int timeoutMs) {
        if (++sends > SENDS_MAX) {
            throw new AssertionError("the agent floods the fabric");
        }
        guard.check(Mad.managementClass(buffer, offset), buffer.getByte(offset + 3), Mad.attribute(buffer, offset));
        real.send(to, buffer, offset, length, timeoutMs);
    }

    @Override
    public void flush() {
        real.flush();
    }

    @Override
    public LocalPort localPort() {
        return real.localPort();
    }

    @Override
    public int windowMax() {
        return real.windowMax();
    }

    @Override
    public long nanosUntilReply() {
        return real.nanosUntilReply();
    }
}
