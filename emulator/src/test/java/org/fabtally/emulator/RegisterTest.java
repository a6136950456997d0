package org.fabtally.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import java.nio.file.Path;
import java.util.List;
import org.fabtally.model.Counter;
import org.fabtally.peers.Preload;
import org.junit.jupiter.api.Test;

class RegisterTest {
    /** No tool can show the last three counters under the preload library, so libibmad decodes the bytes here. */
    @Test
    void libibmadFindsEveryWideCounterInItsPlace() {
        Guest guest = Guest.ofTwoLeaves();
        Counter.FIRST_SET.forEach(counter -> guest.fabric.add(Guest.FAR_PORT, counter, 4 * count(counter)));
        byte[] attribute = new byte[192];
        guest.get(Guest.FAR_PORT, 0x1D).get(64, attribute);

        String decoded = decode(attribute);

        for (Counter counter : Counter.FIRST_SET) {
            long expected = count(counter) * (counter.unit() == Counter.Unit.BYTES ? 1 : 4);
            assertThat(decoded).containsPattern("(?im)^" + counter.specificationName() + ":\\.*" + expected + "$");
        }
    }

    private static long count(Counter counter) {
        return (1L << 50) + counter.id();
    }

    private static String decode(byte[] attribute) {
        String preloaded = Preload.command("unused", Path.of("."), List.of("perfquery"))
                .environment()
                .get("LD_PRELOAD");
        Path libraries = Path.of(preloaded).getParent().getParent();
        try (NativeLibrary _umad = NativeLibrary.getInstance(
                        libraries.resolve("libibumad.so.3").toString());
                NativeLibrary mad = NativeLibrary.getInstance(
                        libraries.resolve("libibmad.so.5").toString())) {
            byte[] text = new byte[4096];
            mad.getFunction("mad_dump_perfcounters_ext")
                    .invokeVoid(new Object[] {text, text.length, attribute, attribute.length});
            return Native.toString(text);
        }
    }
}
