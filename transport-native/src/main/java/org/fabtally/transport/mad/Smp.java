package org.fabtally.transport.mad;

import static java.nio.ByteOrder.BIG_ENDIAN;

import java.nio.charset.StandardCharsets;
import java.util.List;
import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;

/**
 * Directed-route SMPs, and their smaller attributes. There is no way to write a Set: fabtally never sends one.
 *
 * <pre>
 * 7 hop count   24 M_Key   32 DrSLID, DrDLID   64 attribute   128 path, from index 1   192 return path
 * </pre>
 */
public final class Smp {
    public static final int CLASS = 0x81;
    public static final int HOPS_MAX = 63;
    public static final int ATTRIBUTE_OFFSET = 64;
    public static final int ATTRIBUTE_END = 128;
    public static final int PKEYS_PER_BLOCK = 32;

    public static final int NODE_DESCRIPTION = 0x10;
    public static final int NODE_INFO = 0x11;
    public static final int SWITCH_INFO = 0x12;
    public static final int PORT_INFO = 0x15;
    public static final int PKEY_TABLE = 0x16;
    public static final int MELLANOX_PORT_INFO = 0xFF90;

    private static final int DESCRIPTION_BYTES = 64;

    private Smp() {}

    /** The path holds each hop's exit port; an empty one means the local node. */
    public static void putGet(MutableDirectBuffer mad, byte[] path, long mkey, int attribute, int modifier) {
        Mad.begin(mad, CLASS, 1, Mad.GET, attribute, modifier);
        mad.putByte(7, (byte) path.length);
        mad.putLong(24, mkey, BIG_ENDIAN);
        mad.putInt(32, -1);
        mad.putBytes(ATTRIBUTE_END + 1, path);
    }

    /** The text may fill the field with no terminator; bytes that are not UTF-8 become U+FFFD. */
    public static String description(DirectBuffer buffer, int at) {
        byte[] text = new byte[DESCRIPTION_BYTES];
        buffer.getBytes(at, text);
        int length = 0;
        while (length < text.length && text[length] != 0) {
            length++;
        }
        return new String(text, 0, length, StandardCharsets.UTF_8);
    }

    public static boolean hasEnhancedPort0(DirectBuffer buffer, int switchInfo) {
        return (Mad.u8(buffer, switchInfo + 16) & 0x08) != 0;
    }

    public static boolean runsFdr10(DirectBuffer buffer, int mellanoxPortInfo) {
        return (Mad.u8(buffer, mellanoxPortInfo + 15) & 1) != 0;
    }

    /** Adds one block's keys, leaving out empty entries and repeats. */
    public static void addPkeys(DirectBuffer buffer, int block, List<Integer> pkeys) {
        for (int i = 0; i < PKEYS_PER_BLOCK; i++) {
            int pkey = Mad.u16(buffer, block + 2 * i);
            if ((pkey & 0x7FFF) != 0 && !pkeys.contains(pkey)) {
                pkeys.add(pkey);
            }
        }
    }
}
