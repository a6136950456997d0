package org.fabtally.peers.fuzz;

import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * Targets that share one run of Jazzer, which takes seconds to start. Two bytes before each input say whose it is.
 */
record Lot(List<FuzzTarget> targets) {
    static final int NOBODY = -1;
    private static final int TAG_BYTES = 2;

    static Lot of(List<String> classNames) {
        return new Lot(classNames.stream().map(Lot::create).toList());
    }

    private static FuzzTarget create(String className) {
        try {
            return Class.forName(className)
                    .asSubclass(FuzzTarget.class)
                    .getConstructor()
                    .newInstance();
        } catch (InvocationTargetException e) {
            throw new IllegalStateException(className + " cannot be set up", e.getCause());
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(className + " is not a public fuzz target", e);
        }
    }

    /** As {@code scripts/fuzz} takes it: {@code HostListFuzz} is {@code host-list}. */
    static String nameOf(Class<?> target) {
        return target.getSimpleName()
                .replaceFirst("Fuzz$", "")
                .replaceAll("(?<=.)(?=[A-Z])", "-")
                .toLowerCase(Locale.ROOT);
    }

    String name(int index) {
        return nameOf(targets.get(index).getClass());
    }

    static byte[] tagged(int index, byte[] input) {
        return Input.seed(index, Input.seed(~index, input));
    }

    int ownerOf(byte[] tagged) {
        return tagged.length >= TAG_BYTES && tagged[0] == ~tagged[1] && tagged[0] >= 0 && tagged[0] < targets.size()
                ? tagged[0]
                : NOBODY;
    }

    static byte[] untagged(byte[] tagged) {
        return Arrays.copyOfRange(tagged, TAG_BYTES, tagged.length);
    }
}
