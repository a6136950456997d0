package org.fabtally.agent.http;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CompletionException;
import org.fabtally.agent.api.ClientGoneException;
import org.fabtally.agent.api.Frames;
import org.fabtally.agent.api.ParameterNames;
import org.fabtally.agent.output.Json;
import org.fabtally.agent.text.UsageException;
import org.fabtally.model.FabtallyException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An answer over HTTP: in {@link Frames} for a client that asks for them, and otherwise the bare body. */
final class HttpAnswer implements Reply {
    private static final Logger LOG = LoggerFactory.getLogger(HttpAnswer.class);
    private static final int CHUNK_BYTES = 128 * 1024;
    private static final long PROGRESS_SPACING_NANOS = 100_000_000;

    private final Exchange exchange;
    private final boolean framed;
    private byte[] chunk = new byte[0];
    private int filled;
    private boolean hasThread;
    private boolean wantsGzip;
    private boolean flushSends;
    private @Nullable FastGzip gzip;
    private @Nullable OutputStream gzipInput;
    private long progressDueNanos = System.nanoTime();

    HttpAnswer(Exchange exchange, boolean framed) {
        this.exchange = exchange;
        this.framed = framed;
        if (framed) {
            exchange.headers().set(HttpHeaderNames.CONTENT_TYPE, Frames.CONTENT_TYPE);
        }
    }

    /** From now on a thread stays with the answer, until {@link #awaitDelivery} returns. */
    void waitWith(Exchange.Waiter waiter) {
        hasThread = true;
        exchange.waitWith(waiter);
    }

    void offerGzip(boolean accepted) {
        header("vary", "accept-encoding");
        wantsGzip = accepted && !framed;
    }

    void sendOnFlush() {
        flushSends = true;
    }

    @Override
    public void status(int status) {
        exchange.status(HttpResponseStatus.valueOf(status));
    }

    @Override
    public void header(String name, String value) {
        if (!exchange.isStarted()) {
            exchange.headers().set(name, value);
        }
    }

    @Override
    public OutputStream body(String contentType) throws IOException {
        if (framed) {
            exchange.send(frame(Frames.BEGIN, contentType));
        } else {
            exchange.headers().set(HttpHeaderNames.CONTENT_TYPE, contentType);
        }
        chunk = new byte[CHUNK_BYTES];
        if (!wantsGzip) {
            return new Body();
        }
        exchange.headers().set(HttpHeaderNames.CONTENT_ENCODING, "gzip");
        gzip = new FastGzip(new Body());
        gzipInput = new BufferedOutputStream(gzip, CHUNK_BYTES / 2);
        return gzipInput;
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

    @Override
    public void requireClient() {
        exchange.requireClient();
    }

    void finish() throws IOException {
        if (gzipInput != null) {
            flushSends = false;
            gzipInput.close();
        }
        ByteBuf rest = takeChunk();
        end(framed ? Unpooled.wrappedBuffer(rest, frame(Frames.END, "")) : rest);
    }

    /** Never blocks. */
    void finishWith(Brief brief) {
        brief.headers().forEach(this::header);
        ByteBuf bytes = Unpooled.wrappedBuffer(brief.body());
        if (framed) {
            bytes = Unpooled.wrappedBuffer(
                    frame(Frames.BEGIN, brief.contentType()),
                    frame(Frames.DATA, brief.body(), brief.body().length),
                    frame(Frames.END, ""));
        } else {
            exchange.headers().set(HttpHeaderNames.CONTENT_TYPE, brief.contentType());
        }
        end(bytes);
    }

    void awaitDelivery() {
        if (gzip != null) {
            gzip.abandon();
        }
        exchange.awaitDelivery();
    }

    /** Never blocks. */
    void fail(Throwable fault) {
        Throwable cause = fault.getCause();
        String message = String.valueOf(fault.getMessage());
        if (fault instanceof CompletionException && cause != null) {
            fail(cause);
        } else if (fault instanceof ClientGoneException) {
            LOG.debug("A client left before its answer was complete");
            exchange.abort();
        } else if (fault instanceof Refusal refusal) {
            fail(HttpResponseStatus.valueOf(refusal.status()), message);
        } else if (fault instanceof UsageException) {
            fail(HttpResponseStatus.BAD_REQUEST, message);
        } else if (fault instanceof FabtallyException) {
            fail(HttpResponseStatus.UNPROCESSABLE_ENTITY, message);
        } else {
            LOG.error("A query failed", fault);
            fail(
                    HttpResponseStatus.INTERNAL_SERVER_ERROR,
                    "The query failed inside the agent, whose log has the details: " + fault);
        }
    }

    /** Never blocks. What is still buffered is dropped. */
    void fail(HttpResponseStatus status, String message) {
        exchange.status(status);
        if (status.equals(HttpResponseStatus.UNAUTHORIZED)) {
            header("www-authenticate", "Bearer realm=\"fabtally\"");
        }
        if (framed) {
            end(frame(status.equals(HttpResponseStatus.BAD_REQUEST) ? Frames.WRONG_USAGE : Frames.FAILED, message));
        } else if (exchange.isStarted()) {
            exchange.abort();
        } else {
            exchange.headers()
                    .set(HttpHeaderNames.CONTENT_TYPE, Json.CONTENT_TYPE)
                    .remove(HttpHeaderNames.CONTENT_ENCODING)
                    .remove(HttpHeaderNames.CONTENT_DISPOSITION);
            end(errorObject(ParameterNames.in(message)));
        }
    }

    private void end(ByteBuf lastBytes) {
        exchange.end(lastBytes);
        if (!hasThread) {
            exchange.limitDelivery();
        }
    }

    static ByteBuf errorObject(String message) {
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

        /** Otherwise a short answer stays here to its end, and so can still become an error. */
        @Override
        public void flush() {
            if (flushSends) {
                exchange.send(takeChunk());
            }
        }

        private void sendIfFull() {
            if (filled == CHUNK_BYTES) {
                exchange.send(takeChunk());
            }
        }
    }
}
