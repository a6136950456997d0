package org.fabtally.agent.client;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.api.Frames;
import org.fabtally.agent.text.UsageException;
import org.fabtally.model.FabtallyException;

/** Replays an agent's frames as if the query ran here. */
final class FrameReader {
    private final DataInputStream in;
    private final byte[] payload = new byte[Frames.MOST_PAYLOAD_BYTES];
    private int length;

    FrameReader(InputStream in) {
        this.in = new DataInputStream(in);
    }

    /** An {@link IOException} is the answer's own, not the connection's. */
    void replay(Answer answer) throws IOException {
        OutputStream body = OutputStream.nullOutputStream();
        for (byte type = next(); type != Frames.END; type = next()) {
            switch (type) {
                case Frames.BEGIN -> body = answer.body(text());
                case Frames.DATA -> body.write(payload, 0, length);
                case Frames.NOTE -> answer.note(text());
                case Frames.PROGRESS -> {
                    ByteBuffer numbers = payloadOf(2 * Long.BYTES);
                    answer.progress(numbers.getLong(), numbers.getLong());
                }
                case Frames.EXIT_STATUS -> answer.exitStatus(payloadOf(1).get());
                case Frames.FAILED -> throw new FabtallyException(text());
                case Frames.WRONG_USAGE -> throw new UsageException(text());
                default -> {}
            }
        }
    }

    private byte next() {
        try {
            byte type = in.readByte();
            length = in.readInt();
            if (length < 0 || length > payload.length) {
                throw new IOException("a frame of " + length + " bytes");
            }
            in.readFully(payload, 0, length);
            return type;
        } catch (IOException e) {
            throw new FabtallyException(
                    "The answer is incomplete: the connection to the agent ended early. Ask again.", e);
        }
    }

    /** Past a frame's length lie the bytes of earlier ones. */
    private ByteBuffer payloadOf(int leastBytes) {
        if (length < leastBytes) {
            throw new FabtallyException("The answer is damaged: a part of it is too short. Ask again.");
        }
        return ByteBuffer.wrap(payload, 0, length);
    }

    private String text() {
        return new String(payload, 0, length, StandardCharsets.UTF_8);
    }
}
