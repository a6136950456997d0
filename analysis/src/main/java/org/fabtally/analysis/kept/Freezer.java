package org.fabtally.analysis.kept;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import org.fabtally.analysis.image.Image;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.history.Shelf;
import org.fabtally.model.history.TimeRange;
import org.jspecify.annotations.Nullable;

/**
 * Frozen images: copies on a shelf, so that they outlive retention and retention never waits for them. Any thread may
 * call. Each change is one write of the list of freezes, made after the copy that it needs, so a crash leaves at worst
 * a copy that nobody holds. The next change removes such copies, and those whose leases have run out.
 */
public final class Freezer {
    private static final String LIST_KEY = "freeze/list";
    private static final String COPY_PREFIX = "freeze/copy/";
    private static final Object CHANGING = new Object();

    /** A use moves the lease on only once this share of it has passed, to spare the disk. */
    private static final int LEASE_PARTS = 100;

    private record Holders(long lastNumber, List<Freeze> freezes) {}

    private final Shelf shelf;
    private final FreezeLimits limits;
    private final InstantSource clock;

    public Freezer(Shelf shelf, FreezeLimits limits, InstantSource clock) {
        this.shelf = shelf;
        this.limits = limits;
        this.clock = clock;
    }

    /** Those whose leases still run, oldest first. */
    public List<Freeze> list() {
        return load().freezes;
    }

    public Freeze find(long number) {
        return find(load(), number);
    }

    public Image open(Freeze freeze) {
        byte[] copy = shelf.get(COPY_PREFIX + freeze.copyName()).orElseThrow(() -> unknown(freeze.number()));
        return Packing.unpack(
                copy, "the frozen image " + freeze.id(), in -> new FrozenImage(in, Packing.versionOf(copy)));
    }

    /** @param leaseMs by default the limits' */
    public Freeze freeze(Image image, OptionalLong leaseMs, String note) {
        synchronized (CHANGING) {
            return add(load(), image, leaseMs.orElse(limits.lease().toMillis()), note);
        }
    }

    /** Freezes one image and releases another, or does neither. The lease and note carry over unless given. */
    public Freeze move(long number, Image image, OptionalLong leaseMs, @Nullable String note) {
        synchronized (CHANGING) {
            Holders holders = load();
            Freeze old = find(holders, number);
            holders.freezes.remove(old);
            return add(holders, image, leaseMs.orElse(old.leaseMs()), note == null ? old.note() : note);
        }
    }

    /** Starts the lease again, with a new length if one is given. */
    public Freeze renew(long number, OptionalLong leaseMs) {
        synchronized (CHANGING) {
            Holders holders = load();
            Freeze old = find(holders, number);
            Freeze renewed = old.renewed(clock.millis(), leaseMs.orElse(old.leaseMs()));
            holders.freezes.set(holders.freezes.indexOf(old), renewed);
            store(holders);
            return renewed;
        }
    }

    /** Renews for a query, which must still be answered if that fails, as it does on a full disk. */
    public boolean noteUse(Freeze freeze) {
        try {
            if (freeze.leaseMs() != Freeze.FOR_EVER
                    && clock.millis() - freeze.usedMs() > freeze.leaseMs() / LEASE_PARTS) {
                renew(freeze.number(), OptionalLong.empty());
            }
            return true;
        } catch (FabtallyException e) {
            return false;
        }
    }

    public Freeze release(long number) {
        synchronized (CHANGING) {
            Holders holders = load();
            Freeze old = find(holders, number);
            holders.freezes.remove(old);
            store(holders);
            return old;
        }
    }

    private Freeze add(Holders holders, Image image, long leaseMs, String note) {
        long sweepId = image.isOneSweep() ? image.lastSweep().map(SweepInfo::id).orElse(0L) : 0;
        long nowMs = clock.millis();
        Freeze freeze = new Freeze(holders.lastNumber + 1, sweepId, image.range(), nowMs, nowMs, leaseMs, note);
        long sharing = holders.freezes.stream()
                .filter(other -> other.copyName().equals(freeze.copyName()))
                .count();
        if (sharing >= FreezeLimits.HOLDERS_PER_IMAGE) {
            throw new FabtallyException(
                    "That image is frozen %d times already, which is the limit. Use one of those ids: 'fabtally freeze list' shows them."
                            .formatted(sharing));
        }
        if (sharing == 0) {
            int frozen = copiesOf(holders).size();
            if (frozen >= limits.images()) {
                throw new FabtallyException(
                        "%d images are frozen, and the limit is %d. Release one with 'fabtally freeze release ID', or raise the setting freeze.images."
                                .formatted(frozen, limits.images()));
            }
            shelf.put(COPY_PREFIX + freeze.copyName(), Packing.pack(out -> FrozenImage.write(out, image)));
        }
        holders.freezes.add(freeze);
        store(new Holders(freeze.number(), holders.freezes));
        return freeze;
    }

    private void store(Holders holders) {
        shelf.put(LIST_KEY, Packing.pack(out -> write(out, holders)));
        Set<String> held = copiesOf(holders);
        shelf.keys(COPY_PREFIX).stream().filter(key -> !held.contains(key)).forEach(shelf::remove);
    }

    private Holders load() {
        Holders holders = shelf.get(LIST_KEY)
                .map(record -> Packing.unpack(record, "the list of frozen images", Freezer::read))
                .orElseGet(() -> new Holders(0, new ArrayList<>()));
        long nowMs = clock.millis();
        holders.freezes.removeIf(freeze -> freeze.expiresMs() <= nowMs);
        return holders;
    }

    private static Set<String> copiesOf(Holders holders) {
        return holders.freezes.stream()
                .map(freeze -> COPY_PREFIX + freeze.copyName())
                .collect(Collectors.toSet());
    }

    private static Freeze find(Holders holders, long number) {
        return holders.freezes.stream()
                .filter(freeze -> freeze.number() == number)
                .findFirst()
                .orElseThrow(() -> unknown(number));
    }

    private static FabtallyException unknown(long number) {
        return new FabtallyException(
                "There is no frozen image f%d: it was released, its lease ran out, or it never was. 'fabtally freeze list' shows those there are."
                        .formatted(number));
    }

    private static void write(DataOutputStream out, Holders holders) throws IOException {
        out.writeLong(holders.lastNumber);
        out.writeInt(holders.freezes.size());
        for (Freeze one : holders.freezes) {
            Packing.writeLongs(out, new long[] {
                one.number(),
                one.sweepId(),
                one.range().fromMs(),
                one.range().toMs(),
                one.frozenMs(),
                one.usedMs(),
                one.leaseMs()
            });
            Packing.writeText(out, one.note());
        }
    }

    private static Holders read(DataInputStream in) throws IOException {
        Holders holders = new Holders(in.readLong(), new ArrayList<>());
        for (int left = in.readInt(); left > 0; left--) {
            holders.freezes.add(new Freeze(
                    in.readLong(),
                    in.readLong(),
                    new TimeRange(in.readLong(), in.readLong()),
                    in.readLong(),
                    in.readLong(),
                    in.readLong(),
                    Packing.readText(in)));
        }
        return holders;
    }
}
