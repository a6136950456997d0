package org.fabtally.agent.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.api.Frames;
import org.fabtally.model.FabtallyException;
import org.fabtally.peers.fuzz.FuzzTarget;

/** Any bytes as an agent's answer. A frame of an unknown type, put before each of the others, changes nothing. */
public final class FrameFuzz implements FuzzTarget {
    private static final byte[] UNKNOWN = frame('?', "from a later release");

    @Override
    public void accept(byte[] input) throws IOException {
        ByteArrayOutputStream padded = new ByteArrayOutputStream();
        ByteBuffer in = ByteBuffer.wrap(input);
        while (in.remaining() >= Frames.HEADER_BYTES) {
            long bytes = Frames.HEADER_BYTES + Integer.toUnsignedLong(in.getInt(in.position() + 1));
            byte[] frame = new byte[(int) Math.min(bytes, in.remaining())];
            in.get(frame);
            padded.writeBytes(UNKNOWN);
            padded.writeBytes(frame);
        }
        assertThat(replayed(padded.toByteArray())).isEqualTo(replayed(input));
    }

    private static List<String> replayed(byte[] frames) throws IOException {
        List<String> calls = new ArrayList<>();
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        try {
            new FrameReader(new ByteArrayInputStream(frames)).replay(new Answer() {
                @Override
                public OutputStream body(String contentType) {
                    calls.add("body " + contentType);
                    return body;
                }

                @Override
                public void note(String text) {
                    calls.add("note " + text);
                }

                @Override
                public void progress(long done, long total) {
                    calls.add("progress " + done + " " + total);
                }

                @Override
                public void exitStatus(int status) {
                    calls.add("status " + status);
                }
            });
        } catch (FabtallyException e) {
            calls.add(e.toString());
        }
        calls.add(body.toString(StandardCharsets.ISO_8859_1));
        return calls;
    }

    private static byte[] frame(int type, String payload) {
        return ByteBuffer.allocate(Frames.HEADER_BYTES + payload.length())
                .put((byte) type)
                .putInt(payload.length())
                .put(payload.getBytes(StandardCharsets.US_ASCII))
                .array();
    }

    @Override
    public List<byte[]> seeds() {
        ByteArrayOutputStream whole = new ByteArrayOutputStream();
        List.of(
                        frame(Frames.PROGRESS, "\0\0\0\0\0\0\0\1\0\0\0\0\0\0\0\2"),
                        frame(Frames.BEGIN, "text/csv"),
                        frame(Frames.DATA, "a,b\n"),
                        frame(Frames.NOTE, "One row."),
                        frame(Frames.EXIT_STATUS, "\1"),
                        frame(Frames.END, ""))
                .forEach(whole::writeBytes);
        return List.of(whole.toByteArray(), frame(Frames.FAILED, "No."), frame(Frames.WRONG_USAGE, "No."));
    }

    @Override
    public int shortRuns() {
        return 400;
    }

    @Override
    public List<String> guides() {
        return List.of("org.fabtally.agent.client");
    }
}
