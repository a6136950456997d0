package org.fabtally.emulator;

import java.time.Duration;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** What befalls MADs on their way. By default nothing does. Shares run from 0 to 1, and the fabric's seed draws. */
public final class Network {
    public record Delay(long leastNanos, long mostNanos) {
        static final Delay NONE = new Delay(0, 0);

        static Delay between(Duration least, Duration most) {
            if (least.isNegative() || most.compareTo(least) < 0) {
                throw new IllegalArgumentException("Not a range of delays: " + least + " to " + most);
            }
            return new Delay(least.toNanos(), most.toNanos());
        }

        long draw(RandomGenerator random) {
            return leastNanos == mostNanos ? leastNanos : random.nextLong(leastNanos, mostNanos + 1);
        }
    }

    Delay delay = Delay.NONE;
    boolean switchesAnswerInTurn;
    double busyShare;
    double requestLossShare;
    double replyLossShare;
    double unreportedShare;
    double lateShare;
    double duplicateShare;

    @Nullable
    Predicate<Request> requestFilter;

    @Nullable
    Predicate<Request> replyFilter;

    Network() {}

    /** From request to reply. The node acts at some instant between. A reply slower than its timeout is lost. */
    public Network delay(Duration least, Duration most) {
        delay = Delay.between(least, most);
        return this;
    }

    /** A switch starts on a request only once it has answered the one before, so their delays add up. */
    public Network switchesAnswerInTurn(boolean inTurn) {
        switchesAnswerInTurn = inTurn;
        return this;
    }

    /** Requests of any class are discarded and answered with Busy. */
    public Network busy(double share) {
        busyShare = share;
        return this;
    }

    public Network loseRequests(double share) {
        requestLossShare = share;
        return this;
    }

    /** The node has acted, so a Set has worked unanswered. */
    public Network loseReplies(double share) {
        replyLossShare = share;
        return this;
    }

    /** This share of the unanswered requests gets no timeout report either. */
    public Network hideTimeouts(double share) {
        unreportedShare = share;
        return this;
    }

    /** The timeout is reported, and the reply comes up to two timeouts after that. */
    public Network lateReplies(double share) {
        lateShare = share;
        return this;
    }

    /** The copy comes up to a timeout after the reply. */
    public Network duplicateReplies(double share) {
        duplicateShare = share;
        return this;
    }

    /** The filter sees each request as it reaches a node, and may change the fabric. Null removes it. */
    public Network dropRequests(@Nullable Predicate<Request> filter) {
        requestFilter = filter;
        return this;
    }

    /** The filter sees each request just after a node has acted on it, and may change the fabric. Null removes it. */
    public Network dropReplies(@Nullable Predicate<Request> filter) {
        replyFilter = filter;
        return this;
    }

    /** Undoes all of the above. */
    public Network heal() {
        return delay(Duration.ZERO, Duration.ZERO)
                .switchesAnswerInTurn(false)
                .busy(0)
                .loseRequests(0)
                .loseReplies(0)
                .hideTimeouts(0)
                .lateReplies(0)
                .duplicateReplies(0)
                .dropRequests(null)
                .dropReplies(null);
    }
}
