package org.fabtally.emulator;

import org.fabtally.emulator.hardware.Endpoint;
import org.fabtally.emulator.hardware.HardwareNode;
import org.fabtally.emulator.hardware.Timeline;
import org.fabtally.emulator.mad.Packet;
import org.fabtally.transport.MadAddress;
import org.fabtally.transport.MadReceiver.Failure;
import org.jspecify.annotations.Nullable;

/** One request on its way through the fabric. Its bytes turn into the reply. Pooled by its channel. */
public final class Exchange extends Timeline.Event {
    /** What comes next. */
    enum Step {
        REACH_NODE,
        REPLY,
        FAIL,
        /** It stops being in flight, and nobody is told. */
        VANISH
    }

    public final EmulatedChannel channel;
    public final Packet mad;
    public final MadAddress address = new MadAddress();
    Step step = Step.REACH_NODE;
    Failure failure = Failure.TIMED_OUT;
    long timeoutNanos;
    long sentNanos;
    long replyNanos;

    /** False for a late or duplicate reply, whose request is settled already. */
    boolean inFlight;

    @Nullable
    HardwareNode countedAgainst;

    /** An SA table, in place of the request's own bytes. */
    public @Nullable Packet longReply;

    Exchange(EmulatedChannel channel) {
        this.channel = channel;
        this.mad = new Packet(channel.dialect.madBytesMax());
    }

    @Override
    public void happen() {
        channel.onDue(this);
    }

    /** The P_Key that the request carries; zero for an index past the table. */
    public int pkey() {
        int[] pkeys = channel.local.pkeys;
        int index = address.pkeyIndex();
        return index >= 0 && index < pkeys.length ? pkeys[index] : 0;
    }

    public boolean carries(int sl, int pkey) {
        int member = pkey & Endpoint.MEMBER_BITS;
        return !channel.carriesSlAndPkey
                || (address.sl() == sl && member != 0 && (pkey() & Endpoint.MEMBER_BITS) == member);
    }
}
