package org.fabtally.transport.io;

import java.util.List;

/** Finds the P_Key that reaches every node, which need not be at index 0. */
public final class ManagementPKey {
    private static final int FULL_MEMBER = 0xFFFF;
    private static final int LIMITED_MEMBER = 0x7FFF;

    private ManagementPKey() {}

    /** The default partition as a full member, else as a limited one, else the first key that there is. */
    public static int indexIn(List<Integer> pkeys) {
        for (int wanted : new int[] {FULL_MEMBER, LIMITED_MEMBER}) {
            if (pkeys.contains(wanted)) {
                return pkeys.indexOf(wanted);
            }
        }
        return pkeys.stream()
                .filter(pkey -> !isEmpty(pkey))
                .findFirst()
                .map(pkeys::indexOf)
                .orElse(0);
    }

    public static boolean isEmpty(int pkey) {
        return (pkey & LIMITED_MEMBER) == 0;
    }
}
