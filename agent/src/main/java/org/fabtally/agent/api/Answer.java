package org.fabtally.agent.api;

import java.io.IOException;
import java.io.OutputStream;

/**
 * Where a query's answer goes: to the client's terminal or file, or over HTTP on the way there. One thread only.
 *
 * <p>Writing blocks while the client is slow. Once it has gone, every method throws {@link ClientGoneException}, which
 * is what stops a query: one that works long without writing calls {@link #progress} now and then.
 */
public interface Answer {
    /** Asked for once, after whatever can be refused has been. Buffered; closing it is harmless. */
    OutputStream body(String contentType) throws IOException;

    /** A line for the person, apart from the result: a command prints it on standard error. */
    void note(String text);

    /** How much is done, in any unit. Cheap enough for every thousand rows. */
    void progress(long done, long total);

    /** The verdict of an answer that is complete, such as 1 for damage found. A command exits with it. */
    default void exitStatus(int status) {}

    /** A fact about the answer that HTTP carries as a header. It counts only before {@link #body}. */
    default void header(String name, String value) {}
}
