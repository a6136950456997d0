package org.fabtally.storage.archive;

import java.nio.charset.StandardCharsets;
import org.fabtally.model.history.Tier;

/** The column families. */
enum Table {
    /** RocksDB insists on it; it stays empty. */
    UNUSED("default"),
    CATALOGUE_A("catalogue-a"),
    CATALOGUE_B("catalogue-b"),
    RAW("raw"),
    MINUTE("minute"),
    HOUR("hour");

    final String label;

    Table(String label) {
        this.label = label;
    }

    static Table of(Tier tier) {
        return valueOf(tier.name());
    }

    byte[] storedName() {
        return label.getBytes(StandardCharsets.US_ASCII);
    }

    boolean isCatalogue() {
        return this == CATALOGUE_A || this == CATALOGUE_B;
    }
}
