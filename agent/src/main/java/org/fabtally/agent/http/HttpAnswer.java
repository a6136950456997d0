package org.fabtally.agent.http;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.api.Frames;
import org.fabtally.agent.output.Json;

/** An answer over HTTP: in {@link Frames} for a client that asks for them, and otherwise the bare body. */
final class HttpAnswer implements Answer {
    private static final int CHUNK_BYTES = 128 * 1024;
    private static final long PROGRESS_SPACING_NANOS = 100_000_000;

    private final Exchange exchange;
    private final boolean framed;
    private byte[] chunk = new byte[0];
    private int filled;
    private long progressDueNanos = System.nanoTime();

    HttpAnswer(Exchange exchange, boolean framed) {
        this.exchange = exchange;
        this.framed = framed;
        if (framed) {
            exchange.headers().set(HttpHeaderNames.CONTENT_TYPE, Frames.CONTENT_TYPE);
        }
    }

    @Override
    public void header(String name, String value) {
        if (!exchange.isStarted()) {
            exchange.headers().set(name, value);
        }
    }

    @Override
    public OutputStream body(String contentType) {
        if (framed) {
            exchange.send(frame(Frames.BEGIN, contentType));
        } else {
            exchange.headers().set(HttpHeaderNames.CONTENT_TYPE, contentType);
        }
        chunk = new byte[CHUNK_BYTES];
        return new Body();
    }

    @Override
    public void note(String text) {
        exchange.requireClient();
        if (framed) {
            exchange.send(frame(Frames.NOTE, text));
        }
    }

    @Override
    public void progress(long done, long total) {
        exchange.requireClient();
        if (framed && (done == total || System.nanoTime() - progressDueNanos >= 0)) {
            progressDueNanos = System.nanoTime() + PROGRESS_SPACING_NANOS;
            byte[] numbers = ByteBuffer.allocate(2 * Long.BYTES)
                    .putLong(done)
                    .putLong(total)
                    .array();
            exchange.send(frame(Frames.PROGRESS, numbers, numbers.length));
        }
    }

    @Override
    public void exitStatus(int status) {
        if (framed) {
            exchange.send(frame(Frames.EXIT_STATUS, new byte[] {(byte) status}, 1));
        }
    }

    void requireClient() {
        exchange.requireClient();
    }

    /** Never blocks. */
    void finish() {
        ByteBuf rest = takeChunk();
        exchange.end(HttpResponseStatus.OK, framed ? Unpooled.wrappedBuffer(rest, frame(Frames.END, "")) : rest);
    }

    /** Never blocks. What is still buffered is dropped. */
    void fail(HttpResponseStatus status, String message) {
        if (framed) {
            byte type = status.equals(HttpResponseStatus.BAD_REQUEST) ? Frames.WRONG_USAGE : Frames.FAILED;
            exchange.end(status, frame(type, message));
        } else if (exchange.isStarted()) {
            exchange.abort();
        } else {
            exchange.headers().set(HttpHeaderNames.CONTENT_TYPE, Json.CONTENT_TYPE);
            exchange.end(status, errorObject(message));
        }
    }

    private static ByteBuf errorObject(String message) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            new Json(bytes).object().field("error", message).finish();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Unpooled.wrappedBuffer(bytes.toByteArray());
    }

    private ByteBuf takeChunk() {
        int length = filled;
        filled = 0;
        return framed
                ? frame(Frames.DATA, chunk, length)
                : exchange.buffer(length).writeBytes(chunk, 0, length);
    }

    private ByteBuf frame(byte type, String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        return frame(type, bytes, Math.min(bytes.length, Frames.MOST_PAYLOAD_BYTES));
    }

    private ByteBuf frame(byte type, byte[] payload, int length) {
        return exchange.buffer(Frames.HEADER_BYTES + length)
                .writeByte(type)
                .writeInt(length)
                .writeBytes(payload, 0, length);
    }

    private final class Body extends OutputStream {
        @Override
        public void write(int b) {
            chunk[filled++] = (byte) b;
            sendIfFull();
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            for (int done = 0; done < length; ) {
                int part = Math.min(length - done, CHUNK_BYTES - filled);
                System.arraycopy(bytes, offset + done, chunk, filled, part);
                filled += part;
                done += part;
                sendIfFull();
            }
        }

        private void sendIfFull() {
            if (filled == CHUNK_BYTES) {
                exchange.send(takeChunk());
            }
        }
    }
}
