package org.fabtally.agent.remotewrite;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Optional;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.history.Shelf;

/**
 * How far remote write has come. On the shelf it is a version byte, the time as 8 bytes big-endian, and the text.
 *
 * @param doneMs every sweep up to this time has been dealt with
 * @param from the value of {@code remote_write.from} that was last acted on
 */
record Cursor(long doneMs, String from) {
    static final String KEY = "remote-write/cursor";

    private static final byte VERSION = 1;
    private static final int HEAD_BYTES = 1 + Long.BYTES;

    static Optional<Cursor> readFrom(Shelf shelf) {
        return shelf.get(KEY).map(bytes -> {
            if (bytes.length > 0 && (bytes[0] & 0xFF) > VERSION) {
                throw new FabtallyException("The position of remote write was stored by a newer fabtally, and is left"
                        + " untouched. Run that version, or remove remote_write.url.");
            }
            if (bytes.length < HEAD_BYTES || bytes[0] != VERSION) {
                throw new FabtallyException("The position of remote write is damaged. Run 'fabtally verify' and restore"
                        + " a backup, or remove remote_write.url.");
            }
            return new Cursor(
                    ByteBuffer.wrap(bytes).getLong(1), new String(bytes, HEAD_BYTES, bytes.length - HEAD_BYTES, UTF_8));
        });
    }

    void writeTo(Shelf shelf) {
        byte[] text = from.getBytes(UTF_8);
        shelf.put(
                KEY,
                ByteBuffer.allocate(HEAD_BYTES + text.length)
                        .put(VERSION)
                        .putLong(doneMs)
                        .put(text)
                        .array());
    }
}
