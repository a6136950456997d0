package org.fabtally.transport.ibsim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import org.agrona.concurrent.UnsafeBuffer;
import org.fabtally.peers.fuzz.FuzzTarget;
import org.fabtally.transport.MadAddress;

/** The MAD of any datagram lies within it, and a request made of it in the same place reads back as it was put. */
public final class IbsimFuzz implements FuzzTarget {
    @Override
    public void accept(byte[] input) {
        UnsafeBuffer datagram = new UnsafeBuffer(Arrays.copyOf(input, SimDatagram.BYTES));
        byte[] mad = new byte[SimDatagram.madBytes(datagram, 0)];
        datagram.getBytes(SimDatagram.MAD, mad);
        MadAddress from = SimDatagram.source(datagram, 0, new MadAddress());
        assertThat(from.lid()).isBetween(0, MadAddress.PERMISSIVE_LID);

        UnsafeBuffer request = new UnsafeBuffer(new byte[SimDatagram.BYTES]);
        SimDatagram.putRequest(request, 0, from, datagram, 0, SimDatagram.MAD_BYTES);
        SimDatagram.putRequest(request, 0, from, new UnsafeBuffer(mad), 0, mad.length);
        assertThat(SimDatagram.isReturnedRequest(request, 0)).isFalse();
        assertThat(Arrays.copyOfRange(request.byteArray(), SimDatagram.MAD, SimDatagram.BYTES))
                .isEqualTo(Arrays.copyOf(mad, SimDatagram.madBytes(request, 0)));
    }

    @Override
    public List<byte[]> seeds() {
        byte[] reply = new byte[SimDatagram.MAD + 24];
        reply[SimDatagram.MAD - 1] = 24;
        return List.of(reply);
    }

    @Override
    public int shortRuns() {
        return 2000;
    }

    @Override
    public List<String> guides() {
        return List.of("org.fabtally.transport.ibsim");
    }
}
