package org.fabtally.agent.collect.request;

import org.agrona.DirectBuffer;
import org.fabtally.transport.MadReceiver.Failure;
import org.fabtally.transport.mad.Mad;

/** A Get that is asked again after a timeout, a Busy reply or a malformed one, and ends in one {@link #onEnd}. */
public abstract class Question extends Request {
    /** Busy replies that one question sits out. Together the pauses come to one timeout. */
    public static final int BUSY_TRIES = 8;

    protected final Dispatcher dispatcher;
    private int retriesLeft;
    private int busyTriesLeft;

    /** Why there is no answer. */
    public enum Unanswered {
        SILENT,
        REFUSED_LOCALLY
    }

    protected Question(Dispatcher dispatcher) {
        this.dispatcher = dispatcher;
    }

    protected final void ask(Lane inLane, int retries) {
        retriesLeft = retries;
        busyTriesLeft = BUSY_TRIES;
        dispatcher.submit(inLane, this);
    }

    /** Returns false if the reply is malformed. Otherwise it has been dealt with, whatever its status. */
    protected abstract boolean onAnswer(DirectBuffer buffer, int mad, int length);

    protected abstract void onEnd(Unanswered why);

    @Override
    protected final void onReply(DirectBuffer buffer, int mad, int length) {
        if ((Mad.status(buffer, mad) & Mad.STATUS_BUSY) != 0) {
            if (busyTriesLeft-- > 0) {
                dispatcher.resubmitAfterPause(this);
            } else {
                onEnd(Unanswered.SILENT);
            }
        } else if (!onAnswer(buffer, mad, length)) {
            dispatcher.counts().increment(Count.MALFORMED_REPLIES);
            onFailure(Failure.TIMED_OUT);
        }
    }

    @Override
    protected final void onFailure(Failure failure) {
        if (failure == Failure.REFUSED) {
            onEnd(Unanswered.REFUSED_LOCALLY);
        } else if (retriesLeft-- > 0) {
            dispatcher.submit(lane, this);
        } else {
            onEnd(Unanswered.SILENT);
        }
    }
}
