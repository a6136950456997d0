package org.fabtally.transport;

import org.fabtally.model.FabtallyException;

/** The device or the simulator went away. The channel is of no more use, but opening it again may work. */
public final class ChannelLostException extends FabtallyException {
    private static final long serialVersionUID = 1;

    public ChannelLostException(String message) {
        super(message);
    }
}
