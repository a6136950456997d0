package org.fabtally.peers.fuzz;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** What Jazzer calls, in a JVM of its own. It counts each target's runs and bounds what they allocate. */
public final class JazzerEntry {
    static final String COUNTS = "fuzzed: ";
    static final String ALL_PASSED = "every target has had its inputs";

    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static Lot lot = new Lot(List.of());
    private static long[] allowed = {};
    private static long[] runs = {};
    private static long[] cpuNanos = {};

    private JazzerEntry() {}

    /** Each argument is a target's class, an equals sign, and how many inputs it is to get. */
    public static void fuzzerInitialize(String[] arguments) {
        lot = Lot.of(Arrays.stream(arguments).map(each -> each.split("=", 2)[0]).toList());
        allowed = Arrays.stream(arguments)
                .mapToLong(each -> Long.parseLong(each.split("=", 2)[1]))
                .toArray();
        runs = new long[allowed.length];
        cpuNanos = new long[allowed.length];
        // It must not outlive a test that is killed.
        var unused = ProcessHandle.current()
                .parent()
                .map(test -> test.onExit().thenRun(() -> Runtime.getRuntime().halt(1)));
    }

    public static void fuzzerTestOneInput(byte[] tagged) throws Exception {
        int owner = lot.ownerOf(tagged);
        if (owner == Lot.NOBODY || runs[owner] == allowed[owner]) {
            return;
        }
        runs[owner]++;
        FuzzTarget target = lot.targets().get(owner);
        cpuNanos[owner] -= THREADS.getCurrentThreadCpuTime();
        try {
            check(target, tagged);
        } finally {
            cpuNanos[owner] += THREADS.getCurrentThreadCpuTime();
        }
        if (Arrays.equals(runs, allowed)) {
            fuzzerTearDown();
            System.err.println(ALL_PASSED);
            // libFuzzer can only count the inputs of all targets together. It takes any exit for a failure.
            Runtime.getRuntime().halt(0);
        }
    }

    private static void check(FuzzTarget target, byte[] tagged) throws Exception {
        // Loading and instrumenting a class allocates too, but only the first time.
        if (allocatedBy(target, tagged) > target.allocationBytesMax()) {
            long bytes = allocatedBy(target, tagged);
            if (bytes > target.allocationBytesMax()) {
                throw new AssertionError("%,d bytes of input allocated %,d, and %,d are allowed"
                        .formatted(tagged.length, bytes, target.allocationBytesMax()));
            }
        }
    }

    public static void fuzzerTearDown() {
        List<String> counts = new ArrayList<>();
        for (int index = 0; index < runs.length; index++) {
            counts.add("%s %d (%d ms)".formatted(lot.name(index), runs[index], cpuNanos[index] / 1_000_000));
        }
        System.err.println(COUNTS + String.join(", ", counts));
    }

    private static long allocatedBy(FuzzTarget target, byte[] tagged) throws Exception {
        long before = THREADS.getCurrentThreadAllocatedBytes();
        target.accept(Lot.untagged(tagged));
        return THREADS.getCurrentThreadAllocatedBytes() - before;
    }
}
