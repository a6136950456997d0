package org.fabtally.agent.cli;

import java.util.Locale;

/** Every command, in the order of the help. Describing one to picocli is slow, so only the invoked one is. */
enum Commands {
    SWEEPS,
    EXPORT;

    Subcommand create() {
        return switch (this) {
            case SWEEPS -> new SweepsCommand();
            case EXPORT -> new ExportCommand();
        };
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
