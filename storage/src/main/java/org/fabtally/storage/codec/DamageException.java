package org.fabtally.storage.codec;

import org.fabtally.model.FabtallyException;
import org.jspecify.annotations.Nullable;

/** Stored bytes are missing, fail their checksum or make no sense. */
public final class DamageException extends FabtallyException {
    private static final long serialVersionUID = 1;

    public DamageException(String message) {
        super(message);
    }

    public DamageException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
