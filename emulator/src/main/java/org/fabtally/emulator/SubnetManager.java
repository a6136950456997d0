package org.fabtally.emulator;

import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.fabtally.emulator.hardware.Endpoint;
import org.fabtally.emulator.hardware.Lids;
import org.fabtally.emulator.hardware.ManagerState;
import org.fabtally.emulator.hardware.Subnet;

/** The emulated subnet manager: it gives out LIDs, makes links active, and answers SA queries. */
public final class SubnetManager {
    private final Subnet subnet;

    private final ManagerState state;

    SubnetManager(Subnet subnet, ManagerState state) {
        this.subnet = subnet;
        this.state = state;
    }

    public int lid() {
        return state.lid();
    }

    /** Another manager takes over at this port. */
    public void moveTo(EmulatedPort port) {
        subnet.timeline.atOnce(() -> {
            state.home = port.port.endpoint();
            start();
        });
    }

    /** The SA falls silent, links that come up stay in Init, and nodes that reboot get no LID. The rest keeps working. */
    public void stop() {
        subnet.timeline.atOnce(() -> subnet.managerPresent = false);
    }

    public void start() {
        subnet.timeline.atOnce(() -> {
            subnet.managerPresent = true;
            state.services.forget();
            subnet.forEachPort(subnet::activate);
        });
    }

    /** The service level that SA requests must use. */
    public void setSl(int newSl) {
        state.sl = newSl;
    }

    /** Ends tables at 256 bytes with a good status, as happens on ibsim. */
    public void cutTables(boolean cut) {
        state.cutsTables = cut;
    }

    /** Refuses P_KeyTable records to requests without the SA's key, which is 1, as OpenSM does. */
    public void guardPkeyRecords(boolean guard) {
        state.guardsPkeyRecords = guard;
    }

    /** A LID that no port holds or will be given, for a redirection or a move. */
    public int spareLid() {
        return subnet.lids.reserve();
    }

    /** Whoever held the LID gets a free one. */
    public void setLid(EmulatedPort port, int lid) {
        Endpoint endpoint = port.port.endpoint();
        if (!Lids.isValid(lid, endpoint.lmc)) {
            throw new IllegalArgumentException(lid + " is not a unicast base LID at LMC " + endpoint.lmc);
        }
        subnet.timeline.atOnce(() -> {
            List<Endpoint> displaced = IntStream.range(lid, lid + (1 << endpoint.lmc))
                    .mapToObj(subnet.lids::holder)
                    .filter(holder -> holder != null && holder != endpoint)
                    .distinct()
                    .toList();
            displaced.forEach(subnet.lids::release);
            subnet.lids.release(endpoint);
            subnet.lids.give(endpoint, lid);
            displaced.forEach(subnet.lids::giveAny);
        });
    }

    public void swapLids(EmulatedPort a, EmulatedPort b) {
        if (a.port.endpoint().lmc != b.port.endpoint().lmc
                || a.port.endpoint().lid == 0
                || b.port.endpoint().lid == 0) {
            throw new IllegalArgumentException("Both ports need a LID, and the same LMC");
        }
        subnet.timeline.atOnce(() -> rotate(List.of(a.port.endpoint(), b.port.endpoint())));
    }

    /** Gives every port the LID of another with its LMC, in a seeded order: the worst that a new manager can do. */
    public void renumber() {
        subnet.timeline.atOnce(() -> {
            List<Endpoint> endpoints = subnet.endpoints();
            Collections.shuffle(endpoints, new Random(subnet.random.nextLong()));
            endpoints.stream()
                    .collect(Collectors.groupingBy(endpoint -> endpoint.lmc, TreeMap::new, Collectors.toList()))
                    .values()
                    .forEach(this::rotate);
        });
    }

    private void rotate(List<Endpoint> endpoints) {
        int[] lids = endpoints.stream().mapToInt(endpoint -> endpoint.lid).toArray();
        for (int i = 0; i < lids.length; i++) {
            subnet.lids.give(endpoints.get(i), lids[(i + 1) % lids.length]);
        }
    }
}
