package org.fabtally.agent.export;

import java.io.IOException;
import java.io.OutputStream;

/** A stream that does its work on arrays, where {@link OutputStream} would go byte by byte. */
abstract class BulkOutput extends OutputStream {
    @Override
    public final void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public abstract void write(byte[] bytes, int offset, int length) throws IOException;
}
