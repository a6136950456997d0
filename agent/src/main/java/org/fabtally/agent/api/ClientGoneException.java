package org.fabtally.agent.api;

/** Nobody reads the answer any more. It ends a query quietly. */
public final class ClientGoneException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public ClientGoneException() {
        super("the client has gone", null, false, false);
    }
}
