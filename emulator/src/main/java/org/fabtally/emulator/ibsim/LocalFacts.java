package org.fabtally.emulator.ibsim;

import org.agrona.MutableDirectBuffer;
import org.fabtally.emulator.EmulatedChannel;
import org.fabtally.emulator.Request;

/** What a client learns of its own port on the control socket, where a real host would read sysfs. */
final class LocalFacts {
    private static final int PORT = 3;
    private static final int VENDOR = 4;
    private static final int NODE_INFO = 7;
    private static final int PORT_INFO = 8;
    private static final int PKEYS = 10;

    private LocalFacts() {}

    /** Returns false for a type that is not served. That includes becoming the SM: the fabric has its own. */
    static boolean write(int type, EmulatedChannel channel, MutableDirectBuffer data) {
        switch (type) {
            case PORT -> {
                int state = channel.localAttribute(Request.PORT_INFO)[32] & 0x0F;
                data.putShort(0, (short) channel.localPort().lid());
                data.putByte(2, (byte) state);
            }
            case VENDOR -> data.setMemory(0, data.capacity(), (byte) 0);
            case NODE_INFO -> data.putBytes(0, channel.localAttribute(Request.NODE_INFO));
            case PORT_INFO -> data.putBytes(0, channel.localAttribute(Request.PORT_INFO));
            case PKEYS -> data.putBytes(0, channel.localAttribute(Request.PKEY_TABLE));
            default -> {
                return false;
            }
        }
        return true;
    }
}
