package org.fabtally.analysis.kept;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.fabtally.model.FabtallyException;

/** The envelope of this package's shelf records: a byte with the format's version, then a zlib stream. */
final class Packing {
    /** Since 2, a frozen image has the kind of fabric, MTUs, subnet managers and virtual lanes. */
    private static final int VERSION = 2;

    private static final int BUFFER_BYTES = 1 << 16;

    interface Writer {
        void write(DataOutputStream out) throws IOException;
    }

    interface Reader<T> {
        T read(DataInputStream in) throws IOException;
    }

    private Packing() {}

    static byte[] pack(Writer writer) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.write(VERSION);
        Deflater deflater = new Deflater(Deflater.BEST_SPEED);
        try (DataOutputStream out = new DataOutputStream(
                new BufferedOutputStream(new DeflaterOutputStream(bytes, deflater, BUFFER_BYTES), BUFFER_BYTES))) {
            writer.write(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            deflater.end();
        }
        return bytes.toByteArray();
    }

    static int versionOf(byte[] record) {
        return record[0] & 0xff;
    }

    /** @param what how messages call the record */
    static <T> T unpack(byte[] record, String what, Reader<T> reader) {
        if (record.length > 0 && versionOf(record) > VERSION) {
            throw new FabtallyException(
                    "Cannot read %s, which a newer fabtally wrote. Run that version or a later one.".formatted(what));
        }
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(
                new InflaterInputStream(new ByteArrayInputStream(record, 1, record.length - 1)), BUFFER_BYTES))) {
            T value = reader.read(in);
            // The checksum is only tested at the stream's end.
            if (in.read() >= 0) {
                throw new IOException("the record is too long");
            }
            return value;
        } catch (IOException | RuntimeException e) {
            // The reader meets damaged bytes before their checksum does, so it can fail in any way.
            throw new FabtallyException(
                    "Cannot read %s: the record is damaged. Run 'fabtally verify', and restore a backup."
                            .formatted(what),
                    e);
        }
    }

    static void writeText(DataOutputStream out, String text) throws IOException {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    static String readText(DataInputStream in) throws IOException {
        return new String(in.readNBytes(in.readInt()), StandardCharsets.UTF_8);
    }

    static void writeLongs(DataOutputStream out, long[] values) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(values.length * Long.BYTES);
        bytes.asLongBuffer().put(values);
        out.write(bytes.array());
    }

    static long[] readLongs(DataInputStream in, int count) throws IOException {
        // A damaged count must not decide how much is allocated.
        byte[] bytes = in.readNBytes(Math.multiplyExact(count, Long.BYTES));
        if (bytes.length / Long.BYTES < count) {
            throw new EOFException();
        }
        long[] values = new long[count];
        ByteBuffer.wrap(bytes).asLongBuffer().get(values);
        return values;
    }
}
