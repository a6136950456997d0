package org.fabtally.transport;

/** A way to a fabric, which can be opened again after a loss. {@link MadLoop} takes it over and closes it. */
public interface ChannelSource extends AutoCloseable {
    /**
     * Makes one attempt. It may block, so it is never called on the loop's thread, nor by two threads at once.
     *
     * @throws ChannelLostException if waiting may mend the fault; any other {@code FabtallyException} if it cannot
     */
    OpenChannel open();

    /** For messages: "ibsim at socket 'sim'". */
    String description();

    @Override
    default void close() {}
}
