package org.fabtally.model;

import java.util.OptionalLong;

/** The written form of a GUID. */
public final class Guids {
    private Guids() {}

    public static String format(long guid) {
        String digits = Long.toHexString(guid);
        return "0x" + "0".repeat(16 - digits.length()) + digits;
    }

    /** Accepts {@code 0x} with up to 16 digits, 16 bare digits, or the four groups that sysfs prints. */
    public static OptionalLong parse(String text) {
        String digits;
        if (text.regionMatches(true, 0, "0x", 0, 2)) {
            digits = text.substring(2);
        } else {
            digits = text.length() == 19 ? text.replace(":", "") : text;
            if (digits.length() != 16) {
                return OptionalLong.empty();
            }
        }
        if (digits.isEmpty() || digits.length() > 16 || !digits.chars().allMatch(Guids::isHexDigit)) {
            return OptionalLong.empty();
        }
        return OptionalLong.of(Long.parseUnsignedLong(digits, 16));
    }

    private static boolean isHexDigit(int c) {
        return c < 128 && Character.digit(c, 16) >= 0;
    }
}
