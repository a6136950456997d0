package org.fabtally.agent.collect.dialect;

import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;
import org.fabtally.agent.collect.plan.Fabric;
import org.fabtally.agent.collect.plan.Target;
import org.fabtally.agent.collect.request.Count;
import org.fabtally.agent.collect.request.Question;
import org.fabtally.agent.collect.request.Request;
import org.fabtally.transport.MadAddress;
import org.fabtally.transport.MadReceiver.Failure;
import org.fabtally.transport.mad.Mad;
import org.fabtally.transport.mad.OmniPathPerf;

/** One of Omni-Path's performance requests. A Get sits out Busy replies; a Set is sent once, whatever comes of it. */
abstract class OmniPathCall extends Request {
    final Fabric fabric;
    final OmniPathPerf request = new OmniPathPerf();
    Target target;
    private int busyReplies;

    OmniPathCall(Fabric fabric, Target target) {
        this.fabric = fabric;
        this.target = target;
    }

    /** The reply is whole, and about the right ports. */
    abstract void onData(DirectBuffer buffer, int mad);

    abstract void onRefused(int status);

    /** Nothing usable came back, so a Set may or may not have worked. */
    abstract void onSilence();

    /** Sends what {@link #request} holds. */
    final void send() {
        busyReplies = 0;
        fabric.dispatcher().submit(Lane.PERFORMANCE, this);
    }

    @Override
    protected final void encode(MutableDirectBuffer mad, MadAddress to) {
        to.set(target.lid, 1, 0, fabric.dispatcher().localPort().pkeyIndex());
        setLength(request.writeTo(mad));
    }

    @Override
    protected final void onReply(DirectBuffer buffer, int mad, int length) {
        int status = Mad.status(buffer, mad);
        if ((status & Mad.STATUS_BUSY) != 0 && !request.kind().isSet()) {
            if (busyReplies++ < Question.BUSY_TRIES) {
                fabric.dispatcher().resubmitAfterPause(this);
            } else {
                onSilence();
            }
        } else if (status != 0) {
            onRefused(status);
        } else if (request.isAnsweredBy(buffer, mad, length)) {
            onData(buffer, mad);
        } else {
            fabric.dispatcher().counts().increment(Count.MALFORMED_REPLIES);
            onSilence();
        }
    }

    @Override
    protected final void onFailure(Failure failure) {
        onSilence();
    }
}
