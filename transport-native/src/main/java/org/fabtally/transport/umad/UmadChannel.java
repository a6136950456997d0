package org.fabtally.transport.umad;

import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.fabtally.transport.ChannelLostException;
import org.fabtally.transport.LocalPort;
import org.fabtally.transport.MadAddress;
import org.fabtally.transport.MadReceiver;
import org.fabtally.transport.MadReceiver.Failure;
import org.fabtally.transport.OpenChannel;
import org.fabtally.transport.io.Agent;
import org.fabtally.transport.io.FailedSends;
import org.fabtally.transport.io.Tids;
import org.jspecify.annotations.Nullable;

/** Batched I/O on real descriptors that speak umad records: the path that hardware takes, and the emulator too. */
final class UmadChannel implements OpenChannel {
    private static final long FULL_STREAM_PAUSE_NANOS = TimeUnit.MICROSECONDS.toNanos(200);

    private record Route(RecordWriter writer, int agentId) {}

    private final Attachment attachment;
    private final FailedSends failures = new FailedSends();
    private final RecordReader[] readers;
    private final RecordWriter[] writers;
    private final @Nullable Route[] routes = new Route[Agent.values().length];
    private final Delivery delivery = new Delivery();
    private boolean isClosed;

    UmadChannel(VectorIo io, Attachment attachment) {
        this.attachment = attachment;
        List<Endpoint> endpoints = attachment.endpoints();
        readers = new RecordReader[endpoints.size()];
        writers = new RecordWriter[endpoints.size()];
        for (int i = 0; i < endpoints.size(); i++) {
            Endpoint endpoint = endpoints.get(i);

            readers[i] = new RecordReader(io, endpoint);
            writers[i] = new RecordWriter(io, endpoint, failures);
        }
        findRoutes();
    }

    private void findRoutes() {
        for (int i = 0; i < writers.length; i++) {
            RecordWriter writer = writers[i];
            attachment
                    .endpoints()
                    .get(i)
                    .agentIds()
                    .forEach((agent, id) -> routes[agent.ordinal()] = new Route(writer, id));
        }
    }

    @Override
    public LocalPort localPort() {
        requireOpen();
        LocalPort port = attachment.localPort();
        for (RecordWriter writer : writers) {
            writer.sendFrom(port);
        }
        return port;
    }

    @Override
    public int windowMax() {
        return attachment.windowMax();
    }

    @Override
    public void send(MadAddress to, DirectBuffer buffer, int offset, int length, int timeoutMs) {
        requireOpen();
        Agent agent = Agent.of(buffer, offset);
        if (agent != null && routes[agent.ordinal()] == null && !agent.isBasic()) {
            attachment.register(agent);
            findRoutes();
        }
        Route route = agent == null ? null : routes[agent.ordinal()];
        if (route == null || length > MAD_BYTES_MAX) {
            failures.add(Tids.of(buffer, offset), Failure.REFUSED);
        } else {
            route.writer().add(route.agentId(), to, buffer, offset, length, timeoutMs);
        }
    }

    @Override
    public void flush() {
        requireOpen();
        for (RecordWriter writer : writers) {
            writer.flush();
            writer.explainInvalid(attachment);
        }
    }

    @Override
    public int poll(MadReceiver receiver) {
        requireOpen();
        int count = failures.deliver(receiver);
        delivery.receiver = receiver;
        for (RecordReader reader : readers) {
            count += reader.read(delivery);
        }
        return count;
    }

    @Override
    public List<Integer> descriptors() {
        return attachment.endpoints().stream().map(Endpoint::fd).toList();
    }

    @Override
    public boolean linger(long nanosMax) {
        if (!failures.isEmpty()) {
            return true;
        }
        for (RecordWriter writer : writers) {
            if (writer.hasUnsent()) {
                LockSupport.parkNanos(Math.min(nanosMax, FULL_STREAM_PAUSE_NANOS));
                return true;
            }
        }
        return false;
    }

    @Override
    public void close() {
        if (!isClosed) {
            isClosed = true;
            attachment.close();
        }
    }

    /** The number of a closed descriptor may already belong to a file of the database. */
    private void requireOpen() {
        if (isClosed) {
            throw new ChannelLostException("The channel is closed.");
        }
    }

    private static final class Delivery implements RecordReader.Handler {
        private final MadAddress from = new MadAddress();
        private @Nullable MadReceiver receiver;

        @Override
        public void onRecord(UnsafeBuffer buffer, int offset, int bytes) {
            UmadRecord.deliver(buffer, offset, bytes, from, Objects.requireNonNull(receiver));
        }
    }
}
