package org.fabtally.bench.store;

import com.sun.management.ThreadMXBean;
import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.util.Arrays;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;

/** Looks at the heap of an agent that the benchmark has started. */
final class HeapProbe implements AutoCloseable {
    private static final int RUNS = 7;

    private final JMXConnector connector;
    private final MemoryMXBean memory;
    private final ThreadMXBean threads;

    @SuppressWarnings("BanJNDI") // The address is that of the benchmark's own child process.
    HeapProbe(long pid) throws IOException {
        try {
            VirtualMachine agent = VirtualMachine.attach(Long.toString(pid));
            connector = JMXConnectorFactory.connect(new JMXServiceURL(agent.startLocalManagementAgent()));
            agent.detach();
        } catch (AttachNotSupportedException e) {
            throw new IOException("cannot attach to the agent", e);
        }
        memory = ManagementFactory.getPlatformMXBean(connector.getMBeanServerConnection(), MemoryMXBean.class);
        threads = ManagementFactory.getPlatformMXBean(connector.getMBeanServerConnection(), ThreadMXBean.class);
    }

    /** What is left after a collection, and all that the work allocates: it cannot need more than that. */
    long bytesNeededFor(Stopwatch.Work work) throws IOException, InterruptedException {
        long[] allocated = new long[RUNS];
        for (int i = 0; i < RUNS; i++) {
            long before = allocatedBytes();
            work.run();
            allocated[i] = allocatedBytes() - before;
        }
        Arrays.sort(allocated);
        memory.gc();
        return memory.getHeapMemoryUsage().getUsed() + allocated[RUNS / 2];
    }

    private long allocatedBytes() {
        return Arrays.stream(threads.getThreadAllocatedBytes(threads.getAllThreadIds()))
                .sum();
    }

    @Override
    public void close() throws IOException {
        connector.close();
    }
}
