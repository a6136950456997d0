package org.fabtally.bench.soak;

import java.util.Locale;

/** Something that must not grow with time, and how far its median may rise from one third of a run to the next. */
enum Level {
    HEAP("Heap after a full collection, MiB", 1, 0),
    JVM_NATIVE("The JVM's native memory, MiB", 6, 0),
    MALLOC("In use from malloc, MiB", 4, 0),
    ANONYMOUS("Resident outside the heap, MiB", 16, 0),
    MAPPINGS("Mappings", 20, 0),
    DESCRIPTORS("Descriptors", 5, 0),
    THREADS("Threads", 3, 0),
    TABLES("Disk: tables, MiB", 0.1, 0.1),
    JOURNAL("Disk: journal, MiB", 1, 0.25),
    OTHER_FILES("Disk: other files, MiB", 0.1, 0),
    FILES("Files", 5, 0.1),
    /** A query that reads the whole past would show here. */
    QUERY_GARBAGE("Allocated by a day's queries, MiB", 1, 0.15),
    /** RocksDB starts it afresh at a set size, so it is held to a ceiling instead. */
    MANIFEST("Disk: RocksDB's manifest, MiB", 0, 0);

    final String title;
    private final double amount;
    private final double share;

    Level(String title, double amount, double share) {
        this.title = title;
        this.amount = amount;
        this.share = share;
    }

    double allowanceAbove(double earlier) {
        return amount + share * earlier;
    }

    String column() {
        return name().toLowerCase(Locale.ROOT);
    }
}
