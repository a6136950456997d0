package org.fabtally.transport.testing;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.fabtally.transport.ChannelLostException;
import org.fabtally.transport.LocalPort;
import org.fabtally.transport.MadAddress;
import org.fabtally.transport.MadReceiver;
import org.fabtally.transport.TimedChannel;

/** Answers each request with itself, until a test scripts something else. */
public final class EchoFabric implements TimedChannel {
    public interface Script {
        void onRequest(MadAddress to, byte[] mad);
    }

    private final Queue<Consumer<MadReceiver>> due = new ArrayDeque<>();
    public volatile Script script = this::reply;
    public volatile int lid = 1;
    public volatile boolean isUnplugged;

    /** Only on the fabric's thread. */
    public void reply(MadAddress from, byte[] mad) {
        due.add(receiver -> receiver.onReply(from, new UnsafeBuffer(mad), 0, mad.length));
    }

    /** Only on the fabric's thread. */
    public void fail(byte[] mad, MadReceiver.Failure failure) {
        due.add(receiver -> receiver.onFailure(ByteBuffer.wrap(mad).getInt(12), failure));
    }

    @Override
    public LocalPort localPort() {
        if (isUnplugged) {
            throw new ChannelLostException("The adapter is unplugged.");
        }
        return new LocalPort("echo0", 1, 0x11, 0, lid, 1, 0, List.of(0xFFFF), 0);
    }

    @Override
    public int windowMax() {
        return 128;
    }

    @Override
    public void send(MadAddress to, DirectBuffer buffer, int offset, int length, int timeoutMs) {
        byte[] mad = new byte[length];
        buffer.getBytes(offset, mad);
        script.onRequest(new MadAddress().set(to.lid(), to.qp(), to.sl(), to.pkeyIndex()), mad);
    }

    @Override
    public void flush() {}

    @Override
    public int poll(MadReceiver receiver) {
        int count = due.size();
        for (int i = 0; i < count; i++) {
            due.remove().accept(receiver);
        }
        return count;
    }

    @Override
    public long nanosUntilReply() {
        return due.isEmpty() ? Long.MAX_VALUE : 0;
    }
}
