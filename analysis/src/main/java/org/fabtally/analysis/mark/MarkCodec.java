package org.fabtally.analysis.mark;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.PortKey;

/** A mark as it is stored. Numbers are big-endian, and a text is its length in four bytes, then UTF-8. */
final class MarkCodec {
    private static final int VERSION = 1;

    private MarkCodec() {}

    static byte[] encode(Mark mark) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeByte(VERSION);
            for (long number : new long[] {mark.id(), mark.timeMs(), mark.untilMs(), mark.undoneMs()}) {
                out.writeLong(number);
            }
            for (String text : List.of(mark.type().name(), mark.by(), mark.reason(), mark.undoneBy())) {
                writeText(out, text);
            }
            out.writeInt(mark.selectors().size());
            for (String selector : mark.selectors()) {
                writeText(out, selector);
            }
            out.writeInt(mark.ports().size());
            for (PortKey port : new TreeSet<>(mark.ports())) {
                out.writeLong(port.guid());
                out.writeByte(port.number());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    static Mark decode(String key, byte[] bytes) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes))) {
            int version = in.readUnsignedByte();
            if (version > VERSION) {
                throw new FabtallyException(
                        "The record %s has format %d, and this fabtally reads up to %d. Use a newer fabtally."
                                .formatted(key, version, VERSION));
            }
            long id = in.readLong();
            // Under another's number, undoing it would overwrite that one.
            require(version == VERSION && key.equals(Marks.keyOf(id)), "a wrong version or number");
            long timeMs = in.readLong();
            long untilMs = in.readLong();
            long undoneMs = in.readLong();
            Mark.Type type = Mark.Type.valueOf(readText(in));
            String by = readText(in);
            String reason = readText(in);
            String undoneBy = readText(in);
            List<String> selectors = new ArrayList<>();
            for (int left = readCount(in); left > 0; left--) {
                selectors.add(readText(in));
            }
            Set<PortKey> ports = new HashSet<>();
            for (int left = readCount(in); left > 0; left--) {
                ports.add(new PortKey(in.readLong(), in.readUnsignedByte()));
            }
            require(in.available() == 0, "bytes left over");
            return new Mark(id, type, selectors, ports, timeMs, untilMs, by, reason, undoneMs, undoneBy);
        } catch (IOException | IllegalArgumentException e) {
            throw new FabtallyException("The record " + key + " is damaged. Run 'fabtally verify'.", e);
        }
    }

    private static void writeText(DataOutputStream out, String text) throws IOException {
        byte[] utf8 = text.getBytes(StandardCharsets.UTF_8);
        out.writeInt(utf8.length);
        out.write(utf8);
    }

    private static String readText(DataInputStream in) throws IOException {
        return new String(in.readNBytes(readCount(in)), StandardCharsets.UTF_8);
    }

    private static int readCount(DataInputStream in) throws IOException {
        int count = in.readInt();
        require(count >= 0 && count <= in.available(), "an impossible count");
        return count;
    }

    private static void require(boolean isSound, String otherwise) throws IOException {
        if (!isSound) {
            throw new IOException(otherwise);
        }
    }
}
