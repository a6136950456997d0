package org.fabtally.emulator.mad;

/** Where a directed-route SMP keeps its paths, and how long its two LIDs are. */
public record PathLayout(int initialPath, int returnPath, int lidBytes) {
    public static final PathLayout INFINIBAND = new PathLayout(128, 192, 2);
    public static final PathLayout OMNI_PATH = new PathLayout(40, 104, 4);

    private static final int LIDS = 32;

    /** Both LIDs are permissive: all ones. */
    public boolean isPurelyDirected(Packet mad) {
        return mad.get(LIDS, 2 * lidBytes) == -1L >>> (Long.SIZE - 2 * Byte.SIZE * lidBytes);
    }
}
