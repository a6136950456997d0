package org.fabtally.agent.text;

import org.fabtally.model.FabtallyException;

/** The request itself is wrong, whatever the fabric or the history holds. */
public final class UsageException extends FabtallyException {
    private static final long serialVersionUID = 1;

    public UsageException(String message) {
        super(message);
    }
}
