package org.fabtally.transport.umad;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.fabtally.peers.fuzz.FuzzTarget;
import org.fabtally.peers.fuzz.Input;
import org.fabtally.transport.ChannelLostException;
import org.fabtally.transport.MadAddress;
import org.fabtally.transport.MadReceiver;
import org.fabtally.transport.libc.IoVectors;

/**
 * Any stream of umad records, arriving in pieces of the size that the first byte gives. Just the whole records come
 * out, in order and unchanged, up to the first with an impossible length, which loses the channel.
 */
public final class UmadFuzz implements FuzzTarget {
    private static final int HEADER = UmadRecord.HEADER_BYTES;

    @Override
    public void accept(byte[] input) {
        Input in = new Input(input);
        int pieceBytes = 1 + 7 * in.u8();
        byte[] stream = in.rest();
        RecordReader reader =
                new RecordReader(new Pieces(ByteBuffer.wrap(stream), pieceBytes), new Endpoint("umad0", -1, Map.of()));
        Seen seen = new Seen();
        try {
            for (int turn = 0; turn <= stream.length; turn++) {
                reader.read((buffer, at, bytes) -> UmadRecord.deliver(buffer, at, bytes, new MadAddress(), seen));
            }
            throw new AssertionError("the end of the stream goes unnoticed");
        } catch (ChannelLostException e) {
            assertThat(seen.records).isEqualTo(expected(stream));
        }
    }

    private static List<String> expected(byte[] stream) {
        List<String> records = new ArrayList<>();
        ByteBuffer host = ByteBuffer.wrap(stream).order(ByteOrder.nativeOrder());
        for (int at = 0; stream.length - at >= HEADER; ) {
            boolean failed = host.getInt(at + 4) != 0;
            int bytes = failed ? HEADER + 24 : host.getInt(at + 16);
            if (bytes < HEADER || bytes > stream.length - at) {
                break;
            }
            records.add(
                    failed
                            ? "failure of " + ByteBuffer.wrap(stream).getInt(at + HEADER + 12)
                            : Arrays.toString(Arrays.copyOfRange(stream, at + HEADER, at + bytes)));
            at += bytes;
        }
        return records;
    }

    private record Pieces(ByteBuffer stream, int pieceBytes) implements VectorIo {
        @Override
        public long readv(int fd, long vectors, int count) {
            UnsafeBuffer first = new UnsafeBuffer(vectors, IoVectors.VECTOR_BYTES);
            // The vectors lie end to end and are of one size.
            long room = count * first.getLong(Long.BYTES);
            assertThat(room).isPositive();
            byte[] piece = new byte[(int) Math.min(room, Math.min(pieceBytes, stream.remaining()))];
            stream.get(piece);
            new UnsafeBuffer(first.getLong(0), piece.length).putBytes(0, piece);
            return piece.length;
        }

        @Override
        public long writev(int fd, long vectors, int count) {
            throw new AssertionError("a reader does not write");
        }
    }

    private static final class Seen implements MadReceiver {
        final List<String> records = new ArrayList<>();

        @Override
        public void onReply(MadAddress from, DirectBuffer buffer, int offset, int length) {
            byte[] mad = new byte[length];
            buffer.getBytes(offset, mad);
            records.add(Arrays.toString(mad));
        }

        @Override
        public void onFailure(int tid, Failure failure) {
            records.add("failure of " + tid);
        }
    }

    @Override
    public List<byte[]> seeds() {
        UnsafeBuffer stream = new UnsafeBuffer(new byte[2 * HEADER + 40 + UmadRecord.FAILURE_BYTES]);
        UmadRecord.putHeader(stream, 0, 0, new MadAddress().set(5, 1, 0, 0), 40, 0);
        UmadRecord.putGid(stream, 0, 1, 0x10000);
        UmadRecord.putFailure(stream, HEADER + 40, 77, MadReceiver.Failure.TIMED_OUT);
        UmadRecord.putHeader(stream, stream.capacity() - HEADER, 0, new MadAddress(), 0, 0);
        return List.of(Input.seed(3, stream.byteArray()), Input.seed(200, stream.byteArray()));
    }

    @Override
    public int shortRuns() {
        return 1000;
    }

    @Override
    public List<String> guides() {
        return List.of("org.fabtally.transport.umad");
    }
}
