package org.fabtally.storage.replica;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import org.fabtally.model.Counter;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.history.Readings;
import org.fabtally.model.history.Recording;
import org.fabtally.model.history.TimeRange;
import org.fabtally.peers.Scratch;
import org.fabtally.peers.fuzz.FuzzTarget;
import org.fabtally.peers.fuzz.Input;
import org.fabtally.storage.Samples;
import org.fabtally.storage.Store;
import org.fabtally.storage.StoreSettings;
import org.fabtally.storage.codec.BitWriter;

/**
 * A real store follows a master, and one parcel is injured. As it is, the parcel is refused. With its checksum made to
 * fit, it is refused or taken, and every query then ends cleanly. Since a follower stores what it is sent, this also
 * puts nonsense behind RocksDB's checksums, in windows and in the catalogue.
 */
public final class FeedFuzz implements FuzzTarget {
    private static final StoreSettings SETTINGS = Samples.SETTINGS.withWindowSweeps(3);
    private static final Duration DROP_LIMIT = Duration.ofHours(1);
    private static final List<Recording> RECORDINGS = Samples.recordings(5);
    private static final TimeRange ALWAYS = new TimeRange(Long.MIN_VALUE, Long.MAX_VALUE);
    private static final int INJURIES_MAX = 4;

    private final List<byte[]> parcels = new ArrayList<>();

    public FeedFuzz() {
        try (Scratch scratch = new Scratch();
                Store master = Store.open(scratch.path().resolve("master"), SETTINGS);
                Store standby = Store.open(scratch.path().resolve("standby"), SETTINGS)) {
            // Only a store that can follow keeps the lineage that a feed needs.
            master.follower(DROP_LIMIT);
            master.shelf().put("mark/1", new byte[] {1, 2, 3});
            RECORDINGS.forEach(recording -> master.append(recording, () -> 1));
            master.settle();
            Follower follower = standby.follower(DROP_LIMIT);
            do {
                assertThat(parcels).hasSizeLessThan(10);
                parcels.add(master.feed().parcelFor(follower.tip()));
            } while (follower.take(parcels.get(parcels.size() - 1)) != Follower.Progress.LEVEL);
            long term = Tip.of(follower.tip()).head();
            parcels.replaceAll(parcel -> withFixedTerm(parcel, term));
        }
    }

    /** A term's id is random, and would make each run go its own way. */
    private static byte[] withFixedTerm(byte[] parcel, long term) {
        ByteBuffer body = ByteBuffer.wrap(parcel).order(ByteOrder.LITTLE_ENDIAN);
        for (int at = 0; at <= parcel.length - Long.BYTES; at++) {
            if (body.getLong(at) == term) {
                body.putLong(at, 1);
            }
        }
        return sealed(Arrays.copyOf(parcel, parcel.length - Long.BYTES));
    }

    private static byte[] sealed(byte[] body) {
        BitWriter out = new BitWriter();
        out.append(body, 0, body.length);
        return Parcel.seal(out);
    }

    @Override
    public void accept(byte[] input) {
        Input in = new Input(input);
        int chosen = in.u8() % parcels.size();
        byte[] sound = parcels.get(chosen);
        byte[] body = Arrays.copyOf(sound, sound.length - Long.BYTES);
        for (int left = INJURIES_MAX; left > 0 && in.hasMore(); left--) {
            body = in.injure(body);
        }
        try (Scratch scratch = new Scratch();
                Store standby = Store.open(scratch.path(), SETTINGS)) {
            Follower follower = standby.follower(DROP_LIMIT);
            parcels.subList(0, chosen).forEach(follower::take);
            checkRefusedUnderOldChecksum(follower, body, sound);
            byte[] forged = sealed(body);
            cleanly(() -> follower.take(forged));
            parcels.subList(chosen + 1, parcels.size()).forEach(next -> cleanly(() -> follower.take(next)));
            askEverything(standby);
            if (input.length <= 1) {
                assertThat(standby.extent().orElseThrow().toMs()).isEqualTo(timeOf(RECORDINGS.size() - 1));
            }
        }
    }

    private static void checkRefusedUnderOldChecksum(Follower follower, byte[] body, byte[] sound) {
        byte[] injured = Arrays.copyOf(body, body.length + Long.BYTES);
        System.arraycopy(sound, sound.length - Long.BYTES, injured, body.length, Long.BYTES);
        if (!Arrays.equals(injured, sound)) {
            assertThatThrownBy(() -> follower.take(injured)).hasMessageContaining("checksum");
        }
    }

    private static void askEverything(Store store) {
        BitSet ports = new BitSet();
        ports.set(0, store.topology().portCount());
        cleanly(store::verify);
        cleanly(store::status);
        cleanly(() -> store.sweeps(ALWAYS, sweep -> {}));
        cleanly(() -> store.events(ALWAYS, event -> {}));
        cleanly(() -> store.topologyAt(timeOf(1)));
        cleanly(() -> store.totalsAt(timeOf(1), ports, Counter.ALL_BITS));
        cleanly(() -> store.increases(ALWAYS, ports, Counter.ALL_BITS));
        cleanly(() -> store.qualityOver(ALWAYS, ports));
        cleanly(() -> {
            try (Readings rows = store.readings(ALWAYS, 0, ports, Counter.ALL_BITS, true)) {
                while (rows.next()) {
                    assertThat(ports.get(rows.portId())).isTrue();
                }
            }
        });
        cleanly(store::resumption);
    }

    private static long timeOf(int sweep) {
        return RECORDINGS.get(sweep).sweep().info().timeMs();
    }

    private static void cleanly(Runnable step) {
        try {
            step.run();
        } catch (FabtallyException expected) {
            // The only way to refuse.
        }
    }

    @Override
    public List<byte[]> seeds() {
        List<byte[]> seeds = new ArrayList<>(List.of(new byte[] {0}));
        Random random = new Random(1);
        while (seeds.size() < 20) {
            byte[] oneInjury = new byte[5];
            random.nextBytes(oneInjury);
            seeds.add(oneInjury);
        }
        return seeds;
    }

    /** None beyond the seeds: the store's threads make coverage vary, so no two runs would try the same. */
    @Override
    public int shortRuns() {
        return 0;
    }

    @Override
    public List<String> guides() {
        return List.of("org.fabtally.storage.codec", "org.fabtally.storage.window");
    }

    @Override
    public long allocationBytesMax() {
        return 128 << 20;
    }
}
