package org.fabtally.agent.export;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.zip.CRC32;
import java.util.zip.Deflater;

/** One gzip member, deflated a chunk at a time on a few threads, because one thread is slower than the store. */
final class ParallelGzip extends BulkOutput {
    private static final int CHUNK_BYTES = 1 << 20;
    private static final int THREADS = Math.min(4, Runtime.getRuntime().availableProcessors());
    private static final byte[] HEADER = {0x1f, (byte) 0x8b, Deflater.DEFLATED, 0, 0, 0, 0, 0, 0, 3};
    private static final byte[] EMPTY_LAST_BLOCK = {3, 0};

    private final OutputStream out;
    private final ExecutorService threads = Executors.newFixedThreadPool(THREADS, ParallelGzip::daemon);
    private final Queue<CompletableFuture<ByteArrayOutputStream>> pending = new ArrayDeque<>();
    private final CRC32 checksum = new CRC32();
    private ByteBuffer chunk = ByteBuffer.allocate(CHUNK_BYTES);
    private long totalBytes;
    private boolean started;

    ParallelGzip(OutputStream out) {
        this.out = out;
    }

    private static Thread daemon(Runnable work) {
        Thread thread = new Thread(work, "gzip");
        thread.setDaemon(true);
        return thread;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        checksum.update(bytes, offset, length);
        totalBytes += length;
        for (int done = 0; done < length; ) {
            int part = Math.min(length - done, chunk.remaining());
            chunk.put(bytes, offset + done, part);
            done += part;
            if (!chunk.hasRemaining()) {
                submitChunk();
                writeDeflatedDownTo(2 * THREADS);
            }
        }
    }

    /** Writes the trailer. Without it, readers report the stream as cut short. */
    void finish() throws IOException {
        submitChunk();
        writeDeflatedDownTo(0);
        out.write(EMPTY_LAST_BLOCK);
        out.write(ByteBuffer.allocate(2 * Integer.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt((int) checksum.getValue())
                .putInt((int) totalBytes)
                .array());
    }

    /** Stops the threads, and leaves the stream open. */
    @Override
    public void close() {
        threads.shutdownNow();
    }

    private void submitChunk() {
        ByteBuffer full = chunk.flip();
        chunk = ByteBuffer.allocate(CHUNK_BYTES);
        pending.add(CompletableFuture.supplyAsync(() -> deflate(full), threads));
    }

    private void writeDeflatedDownTo(int stillPending) throws IOException {
        if (!started) {
            out.write(HEADER);
            started = true;
        }
        while (pending.size() > stillPending) {
            pending.remove().join().writeTo(out);
        }
    }

    /** A sync flush ends on a byte boundary, so the chunks join into one deflate stream. */
    private static ByteArrayOutputStream deflate(ByteBuffer plain) {
        Deflater deflater = new Deflater(Deflater.BEST_SPEED, true);
        try {
            deflater.setInput(plain);
            ByteArrayOutputStream deflated = new ByteArrayOutputStream(CHUNK_BYTES / 2);
            byte[] part = new byte[64 * 1024];
            int length;
            do {
                length = deflater.deflate(part, 0, part.length, Deflater.SYNC_FLUSH);
                deflated.write(part, 0, length);
            } while (length == part.length);
            return deflated;
        } finally {
            deflater.end();
        }
    }
}
