package org.fabtally.agent.collect.plan;

import org.agrona.collections.IntArrayQueue;
import org.fabtally.model.PortKey;
import org.fabtally.transport.mad.CounterSources;
import org.jspecify.annotations.Nullable;

/** What answers at one LID: a switch, or one port of an adapter or router. Loop thread only. */
public final class Target {
    private static final int TRIES_BITS = 8;

    public final PortKey holder;
    public final int lid;

    /** The ports to read, ascending. */
    public int[] portIds = {};

    /** Those of them that each begin one read. */
    int[] firstPortIds = {};

    /** Null until ClassPortInfo has been read, and again whenever the firmware may have changed. */
    public @Nullable CounterSources sources;

    /** Its readings are not stored until discovery has confirmed that it holds its LID. */
    public boolean inDoubt;

    public Offers offers = new Offers();
    boolean readsPort0;
    public boolean sharesLid;
    public boolean retired;
    public int silentSweeps;
    public long nextTrySweep;
    public long noClearsBeforeSweep;

    public @Nullable Redirection reportedRedirection;

    public boolean reportedBadRedirection;

    // The rest is of the sweep under way.
    public int inFlight;
    public int timeoutsInARow;
    public long lastTimeoutNanos;
    public boolean answered;
    public boolean givenUp;
    public boolean inReadyQueue;
    public boolean inWideningQueue;
    public int slowRepliesInARow;
    private long sweep = -1;
    private int firstIndex;
    private int released;
    private int next;
    private @Nullable IntArrayQueue retries;

    public Target(PortKey holder, int lid) {
        this.holder = holder;
        this.lid = lid;
    }

    /** Makes each sweep begin with the read at this index of {@link #firstPortIds}. */
    void beginAt(int index) {
        firstIndex = index;
    }

    /** Forgets the sweep before, on first touch. */
    public void join(long newSweep) {
        if (sweep != newSweep) {
            sweep = newSweep;
            released = 0;
            next = 0;
            retries = null;
            timeoutsInARow = 0;
            slowRepliesInARow = 0;
            answered = false;
            givenUp = false;
        }
    }

    /** Lets one more read begin. Ports are released in the order of their ids, over all targets. */
    public void release() {
        released = Math.min(released + 1, firstPortIds.length);
    }

    /** Reads no more ports in this sweep. The next begins with those that were left out. */
    public void cutShort() {
        if (!givenUp) {
            givenUp = true;
            firstIndex = (firstIndex + next) % firstPortIds.length;
        }
    }

    public boolean hasWork() {
        return !givenUp && (next < released || (retries != null && !retries.isEmpty()));
    }

    /** A port that timed out goes behind the others, so that one dead port does not look like a dead node. */
    public void retryLater(int portId, int tries) {
        retries = retries == null ? new IntArrayQueue() : retries;
        retries.addInt(portId << TRIES_BITS | tries);
    }

    /** The next piece of work, to be taken apart by {@link #portIdOf} and {@link #triesOf}. */
    public int take() {
        return next < released || retries == null
                ? firstPortIds[(firstIndex + next++) % firstPortIds.length] << TRIES_BITS
                : retries.pollInt();
    }

    public static int portIdOf(int work) {
        return work >>> TRIES_BITS;
    }

    public static int triesOf(int work) {
        return work & ((1 << TRIES_BITS) - 1);
    }
}
