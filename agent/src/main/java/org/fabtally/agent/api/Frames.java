package org.fabtally.agent.api;

/**
 * The form of an answer for a client that accepts {@link #CONTENT_TYPE}. It lets notes, progress and a late failure
 * travel beside the body. A frame is a type byte, a 32-bit big-endian length and that many bytes; a client skips types
 * that it does not know. An answer is complete only with {@link #END}.
 */
public final class Frames {
    public static final String API_PATH = "/api/v1/";
    public static final String CONTENT_TYPE = "application/vnd.fabtally.frames";
    public static final int HEADER_BYTES = 5;
    public static final int MOST_PAYLOAD_BYTES = 1 << 20;

    /** The body's content type, before its first bytes. */
    public static final byte BEGIN = 'B';

    public static final byte DATA = 'D';
    public static final byte NOTE = 'N';

    /** Two 64-bit numbers: done and total. */
    public static final byte PROGRESS = 'P';

    /** One byte: the status that a command exits with once the answer is complete. */
    public static final byte EXIT_STATUS = 'S';

    /** The last frame, with a message. */
    public static final byte FAILED = 'F';

    /** Like {@link #FAILED}, when the request itself was wrong. */
    public static final byte WRONG_USAGE = 'U';

    public static final byte END = 'E';

    private Frames() {}
}
