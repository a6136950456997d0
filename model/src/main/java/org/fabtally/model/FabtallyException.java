package org.fabtally.model;

import org.jspecify.annotations.Nullable;

/** An operating fault or bad input. The message names the cause and the remedy, and is shown with no stack trace. */
public class FabtallyException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public FabtallyException(String message) {
        super(message);
    }

    public FabtallyException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
