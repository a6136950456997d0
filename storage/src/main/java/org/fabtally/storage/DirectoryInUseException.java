package org.fabtally.storage;

import org.fabtally.model.FabtallyException;

/** An agent or an import holds the data directory. */
public final class DirectoryInUseException extends FabtallyException {
    private static final long serialVersionUID = 1;

    public DirectoryInUseException(String message) {
        super(message);
    }
}
