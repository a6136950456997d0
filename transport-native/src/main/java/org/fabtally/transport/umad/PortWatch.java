package org.fabtally.transport.umad;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Spares the loop most full descriptions of a port. For one of those the library reads every entry of the P_Key table,
 * and a driver may ask its firmware for each. A glance at six files tells whether anything that matters has changed.
 */
final class PortWatch {
    /** How long a change in another entry of the P_Key table can go unseen. */
    static final Duration FULL_LOOK_EVERY = Duration.ofMinutes(1);

    private static final List<String> GLANCED_AT = List.of("state", "lid", "sm_lid", "sm_sl", "gids/0");

    private record Look(List<String> glance, HostPort port, long nanos) {}

    private final Path folder;
    private final Supplier<Optional<HostPort>> fullLook;
    private final ToIntFunction<HostPort> pkeyIndexInUse;
    private final LongSupplier nanoTime;
    private @Nullable Look last;

    /** @param folder the port's in sysfs. Where it cannot be read, as under ibsim's preload library, every look is full */
    PortWatch(
            Path folder,
            Supplier<Optional<HostPort>> fullLook,
            ToIntFunction<HostPort> pkeyIndexInUse,
            LongSupplier nanoTime) {
        this.folder = folder;
        this.fullLook = fullLook;
        this.pkeyIndexInUse = pkeyIndexInUse;
        this.nanoTime = nanoTime;
    }

    /** Empty when the port is gone. */
    Optional<HostPort> look() {
        long nowNanos = nanoTime.getAsLong();
        // The glance comes first, so that a change during the full look shows at the next.
        List<String> glance = GLANCED_AT.stream().map(this::read).toList();
        Look known = last;
        if (known != null
                && !glance.contains("")
                && glance.equals(known.glance)
                && nowNanos - known.nanos < FULL_LOOK_EVERY.toNanos()
                && keepsItsKey(known.port)) {
            return Optional.of(known.port);
        }
        Optional<HostPort> port = fullLook.get();
        last = port.map(found -> new Look(glance, found, nowNanos)).orElse(null);
        return port;
    }

    private boolean keepsItsKey(HostPort port) {
        int index = pkeyIndexInUse.applyAsInt(port);
        return index < port.pkeys().size()
                && read("pkeys/" + index).equals("0x%04x".formatted(port.pkeys().get(index)));
    }

    private String read(String file) {
        try {
            return Files.readString(folder.resolve(file)).strip();
        } catch (IOException e) {
            return "";
        }
    }
}
