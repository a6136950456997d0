package org.fabtally.storage;

import java.util.Locale;

/** Byte counts in messages. */
final class Sizes {
    private Sizes() {}

    static String format(long bytes) {
        return bytes >= 1L << 30
                ? String.format(Locale.ROOT, "%.1f GiB", bytes / 0x1p30)
                : String.format(Locale.ROOT, "%.1f MiB", bytes / 0x1p20);
    }
}
