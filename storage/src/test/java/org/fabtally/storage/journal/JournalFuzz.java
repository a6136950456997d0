package org.fabtally.storage.journal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.Topology;
import org.fabtally.peers.Scratch;
import org.fabtally.peers.fuzz.FuzzTarget;
import org.fabtally.peers.fuzz.Input;
import org.fabtally.storage.Samples;
import org.fabtally.storage.codec.BitWriter;
import org.fabtally.storage.codec.DamageException;
import org.fabtally.storage.codec.Row;
import org.fabtally.storage.codec.Wanted;
import org.fabtally.storage.window.Entry;
import org.fabtally.storage.window.Position;
import org.fabtally.storage.window.RecordCodec;

/**
 * A journal's file with injuries. Where they lie under the checksums, what is recovered is a beginning of what was
 * written, byte for byte. Where the checksums are then made to fit, recovery and reading still end cleanly.
 */
public final class JournalFuzz implements FuzzTarget {
    private static final int INJURIES_MAX = 8;

    private final List<Samples.Commit> commits = Samples.commits();
    private final Row row = new Row();

    @Override
    public void accept(byte[] input) throws IOException {
        Input in = new Input(input);
        boolean forged = in.u8() % 2 == 1;
        List<Frame> frames = frames();
        for (int left = INJURIES_MAX; forged && left > 0 && in.hasMore(); left--) {
            int index = in.u8() % frames.size();
            Frame sound = frames.get(index);
            int kind = in.u8();
            frames.set(index, new Frame(kind < 8 ? kind : sound.kind(), 1, index, in.injure(sound.payload())));
        }
        byte[] file = fileOf(frames);
        for (int left = INJURIES_MAX; !forged && left > 0 && in.hasMore(); left--) {
            file = in.injure(file);
        }
        try (Scratch journal = new Scratch()) {
            Path directory = Files.createDirectory(Segment.directoryOf(journal.path(), 1));
            Files.write(directory.resolve(Segment.FILE_NAME), file);
            recover(journal.path(), forged, input.length <= 1);
        }
    }

    private void recover(Path journal, boolean forged, boolean sound) throws IOException {
        List<Logged> found;
        try {
            found = new Recovery(journal, new Position(0, 0, 0), 0, Topology.EMPTY).logged();
        } catch (FabtallyException e) {
            assertThat(forged).isTrue();
            return;
        }
        if (sound) {
            assertThat(found.get(0).rows()).hasSameSizeAs(commits);
        }
        for (Logged log : found) {
            try {
                if (forged) {
                    readAll(log);
                } else {
                    checkIsBeginning(log);
                }
            } finally {
                log.segment().close();
            }
        }
    }

    private void checkIsBeginning(Logged log) {
        for (int index = 0; index < log.entries().size(); index++) {
            Entry written = commits.get(index).entry();
            Entry found = log.entries().get(index);
            assertThat(found.sweep()).isEqualTo(written.sweep());
            assertThat(found.changes()).isEqualTo(written.changes());
            assertThat(found.events()).isEqualTo(written.events());
            assertThat(log.blocksOf(index)).containsExactly(commits.get(index).block());
        }
    }

    private void readAll(Logged log) {
        if (log.rows().isEmpty()) {
            return;
        }
        assertThat(Entry.sweepsOf(log.entries()))
                .extracting(SweepInfo::timeMs)
                .isSorted()
                .doesNotHaveDuplicates();
        JournalWindow window = new JournalWindow(log, span -> {
            throw new AssertionError("nothing has been archived");
        });
        try {
            window.decoded(0, window.timesMs().length, Wanted.EVERYTHING, row);
        } catch (DamageException expected) {
            // A query shows it as a gap.
        }
    }

    private List<Frame> frames() {
        List<Frame> frames = new ArrayList<>();
        for (Samples.Commit commit : commits) {
            BitWriter details = new BitWriter();
            commit.entry().writeDetails(details);
            BitWriter sweep = new BitWriter();
            RecordCodec.writeSweep(commit.entry().sweep(), null, sweep);
            frames.add(new Frame(Frame.BLOCK, 1, frames.size(), commit.block()));
            frames.add(new Frame(Frame.DETAILS, 1, frames.size(), details.toBytes()));
            frames.add(new Frame(Frame.COMMIT, 1, frames.size(), sweep.toBytes()));
        }
        return frames;
    }

    /** Chronicle puts four bytes of its own before each record, and pads it to four. */
    private static byte[] fileOf(List<Frame> frames) {
        BitWriter file = new BitWriter();
        for (Frame frame : frames) {
            byte[] bytes = new byte[(frame.length() + 7) & ~3];
            Frame.write(
                    bytes, frame.kind(), frame.term(), frame.sequence(), frame.payload(), 0, frame.payload().length);
            file.append(bytes, 0, bytes.length);
        }
        return file.toBytes();
    }

    @Override
    public List<byte[]> seeds() {
        return List.of(new byte[] {0}, new byte[] {1}, new byte[] {0, 2, 1, 9, 3}, new byte[] {1, 1, -1, 0, 0, 20, 77});
    }

    @Override
    public int shortRuns() {
        return 1500;
    }

    @Override
    public List<String> guides() {
        return List.of("org.fabtally.storage.codec", "org.fabtally.storage.journal", "org.fabtally.storage.window");
    }
}
