package org.fabtally.peers.fuzz;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Takes choices from a fuzzer's bytes. Past their end, every byte is zero. */
public final class Input {
    private final byte[] bytes;
    private int position;

    public Input(byte[] bytes) {
        this.bytes = bytes;
    }

    public boolean hasMore() {
        return position < bytes.length;
    }

    public int u8() {
        return hasMore() ? bytes[position++] & 0xFF : 0;
    }

    public int u16() {
        return u8() << 8 | u8();
    }

    /** Of any length up to 64 bits, in as few bytes as it needs. */
    public long number() {
        long value = 0;
        for (int left = u8() % (Long.BYTES + 1); left > 0; left--) {
            value = value << 8 | u8();
        }
        return value;
    }

    public <T> T oneOf(List<T> choices) {
        return choices.get(u8() % choices.size());
    }

    public byte[] rest() {
        return Arrays.copyOfRange(bytes, position, bytes.length);
    }

    public String text() {
        return new String(rest(), StandardCharsets.UTF_8);
    }

    /** A copy of sound bytes with one injury: a changed, added or missing byte, a run of one value, or a lost end. */
    public byte[] injure(byte[] sound) {
        int kind = u8();
        int at = (kind >> 3 << 16 | u16()) % Math.max(1, sound.length);
        byte value = (byte) u8();
        if (sound.length == 0) {
            return sound;
        }
        byte[] hurt = sound.clone();
        switch (kind & 7) {
            case 0, 1 -> hurt[at] = value;
            case 2 -> hurt[at] ^= (byte) (1 << (value & 7));
            case 3 -> Arrays.fill(hurt, at, Math.min(hurt.length, at + 4), value);
            case 4 -> Arrays.fill(hurt, at, Math.min(hurt.length, at + 8), value);
            case 5 -> {
                hurt = Arrays.copyOf(sound, sound.length + 1);
                System.arraycopy(sound, at, hurt, at + 1, sound.length - at);
                hurt[at] = value;
            }
            case 6 -> {
                hurt = Arrays.copyOf(sound, sound.length - 1);
                System.arraycopy(sound, at + 1, hurt, at, hurt.length - at);
            }
            default -> hurt = Arrays.copyOf(sound, at);
        }
        return hurt;
    }

    /** A seed whose first choice is given. */
    public static byte[] seed(int choice, byte[] rest) {
        byte[] seed = new byte[1 + rest.length];
        seed[0] = (byte) choice;
        System.arraycopy(rest, 0, seed, 1, rest.length);
        return seed;
    }

    public static List<byte[]> seeds(String... texts) {
        return Stream.of(texts)
                .map(text -> text.getBytes(StandardCharsets.UTF_8))
                .toList();
    }
}
