package org.fabtally.transport.umad;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.fabtally.peers.PeerProcess;
import org.fabtally.peers.Peers;
import org.fabtally.transport.libc.Errno;
import org.fabtally.transport.libc.IoVectors;
import org.fabtally.transport.libc.Libc;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Has the C compiler hold our offsets and constants to this machine's headers. */
class HeadersTest {
    @TempDir
    Path folder;

    private final List<String> source = new ArrayList<>(List.of("#include <stddef.h>"));

    @Test
    void recordsAreLaidOutAsTheKernelsHeaderSays() throws Exception {
        include(Path.of("/usr/include/rdma/ib_user_mad.h"));
        source.add("typedef struct ib_user_mad_hdr T;");
        equal("sizeof(T)", UmadRecord.class, "HEADER_BYTES");
        equal("offsetof(T, gid) + 8", UmadRecord.class, "GID_GUID");
        offsets(
                UmadRecord.class,
                "AGENT_ID=id STATUS=status TIMEOUT_MS=timeout_ms LENGTH=length QP=qpn Q_KEY=qkey LID=lid SL=sl"
                        + " GRH_PRESENT=grh_present HOP_LIMIT=hop_limit GID_PREFIX=gid PKEY_INDEX=pkey_index");

        assertCompiles();
    }

    @Test
    void portsAreLaidOutAsTheLibrarysHeaderSays() throws Exception {
        Path unpacked = Peers.require("ibsim").resolveSibling("../include/infiniband/umad.h");
        include(Files.exists(unpacked) ? unpacked : Path.of("/usr/include/infiniband/umad.h"));
        source.add("typedef umad_port_t T;");
        equal("sizeof(T)", LibraryHost.class, "PORT_BYTES");
        equal("UMAD_CA_NAME_LEN", LibraryHost.class, "NAME_BYTES");
        equal("UMAD_CA_MAX_PORTS - 1", LibraryHost.class, "PORT_NUMBER_MAX");
        equal("sizeof(ib_user_mad_t)", UmadRecord.class, "HEADER_BYTES");
        offsets(
                LibraryHost.class,
                "NUMBER=portnum LID=base_lid SM_LID=sm_lid SM_SL=sm_sl STATE=state CAPABILITY_MASK=capmask"
                        + " GID_PREFIX=gid_prefix GUID=port_guid PKEY_COUNT=pkeys_size PKEYS=pkeys"
                        + " LINK_LAYER=link_layer");

        assertCompiles();
    }

    @Test
    void constantsAreTheCLibrarys() throws Exception {
        Stream.of("errno.h", "fcntl.h", "poll.h", "sys/socket.h", "sys/uio.h")
                .forEach(header -> source.add("#include <" + header + ">"));
        source.add("#define NONBLOCK SOCK_NONBLOCK");
        source.add("#define CLOEXEC SOCK_CLOEXEC");
        for (Class<?> owner : List.of(Errno.class, Libc.class)) {
            for (Field constant : owner.getFields()) {
                equal(constant.getName(), owner, constant.getName());
            }
        }
        equal("sizeof(struct iovec)", IoVectors.class, "VECTOR_BYTES");

        assertCompiles();
    }

    private void include(Path header) {
        Assumptions.assumeTrue(Files.exists(header), header + " is missing.");
        source.add("#include \"" + header + "\"");
    }

    /** @param pairs each our constant, an equals sign and the member of {@code T} */
    private void offsets(Class<?> owner, String pairs) throws ReflectiveOperationException {
        for (String pair : pairs.split(" ", -1)) {
            String[] names = pair.split("=", 2);
            equal("offsetof(T, " + names[1] + ")", owner, names[0]);
        }
    }

    private void equal(String expression, Class<?> owner, String constant) throws ReflectiveOperationException {
        Field field = owner.getDeclaredField(constant);
        field.setAccessible(true);
        source.add("_Static_assert(%s == %d, \"%s\");".formatted(expression, field.getInt(null), constant));
    }

    private void assertCompiles() throws IOException {
        Assumptions.assumeTrue(Peers.find("cc").isPresent(), "There is no C compiler named cc.");
        Path file = Files.write(folder.resolve("layout.c"), source);
        PeerProcess.Result result = PeerProcess.run(Peers.command("cc", "-fsyntax-only", file.toString()));
        assertThat(result.exitStatus()).as(result.err()).isZero();
    }
}
