package org.fabtally.emulator.infiniband;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.fabtally.emulator.Capabilities;
import org.fabtally.model.Counter;
import org.jspecify.annotations.Nullable;

/** The registers that go with a set of capabilities. Immutable, and shared by all nodes that have that set. */
public final class RegisterFile {
    private static final Map<Capabilities, RegisterFile> KNOWN = new ConcurrentHashMap<>();

    public final Capabilities capabilities;
    final Register[] narrow;
    final Register[] wide;

    /** The narrow registers of counters that have no wide one. */
    final Register[] onlyNarrow;

    private RegisterFile(Capabilities capabilities) {
        this.capabilities = capabilities;
        this.narrow = Register.narrow(capabilities).toArray(Register[]::new);
        this.wide = Register.wide(capabilities).toArray(Register[]::new);
        this.onlyNarrow = Arrays.stream(narrow)
                .filter(register -> Arrays.stream(wide).noneMatch(other -> other.counter() == register.counter()))
                .toArray(Register[]::new);
    }

    public static RegisterFile of(Capabilities capabilities) {
        return KNOWN.computeIfAbsent(capabilities, RegisterFile::new);
    }

    @Nullable
    Register widest(Counter counter) {
        for (Register[] attribute : List.of(wide, narrow)) {
            for (Register register : attribute) {
                if (register.counter() == counter) {
                    return register;
                }
            }
        }
        return null;
    }
}
