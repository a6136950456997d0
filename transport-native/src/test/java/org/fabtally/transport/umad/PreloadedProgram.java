package org.fabtally.transport.umad;

import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Scanner;
import java.util.concurrent.CompletionException;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.Guids;
import org.fabtally.transport.ChannelSource;
import org.fabtally.transport.LocalPort;
import org.fabtally.transport.PortChoice;
import org.fabtally.transport.testing.Client;
import org.fabtally.transport.testing.Flood;
import org.fabtally.transport.testing.Request;
import org.fabtally.transport.testing.TwoHosts;

/** What {@link PreloadChannelTest} runs in a child JVM, since a library can only be preloaded into a new process. */
final class PreloadedProgram {
    private PreloadedProgram() {}

    public static void main(String[] arguments) {
        ChannelSource source = new UmadSource(PortChoice.ANY);
        try {
            switch (arguments[0]) {
                case "ask" -> ask(source);
                case "flood" -> flood(source);
                case "outlive" -> outliveIbsim(source);
                case "unknown-device" -> new UmadSource(new PortChoice("mlx5_9", null, null, null, 0)).open();
                case "unknown-library" -> LibIbumad.load("libibumad.so.999");
                default -> throw new IllegalArgumentException(arguments[0]);
            }
        } catch (FabtallyException | CompletionException e) {
            System.out.println(e.getMessage());
        }
    }

    private static void ask(ChannelSource source) {
        try (Client client = new Client(source)) {
            LocalPort port = client.awaitOpened();
            System.out.printf(
                    "%s port %d %s lid %d sm %d pkey %x%n",
                    port.device(),
                    port.number(),
                    Guids.format(port.portGuid()),
                    port.lid(),
                    port.smLid(),
                    port.pkeys().get(port.pkeyIndex()));
            System.out.println("smp "
                    + Guids.format(client.ask(Request.nodeInfo(1, 1, 2)).mad().getLong(64 + 12)));
            Client.Reply counters = client.ask(Request.portCounters(2, TwoHosts.RIGHT_LID, 1));
            System.out.println("symbol errors " + counters.mad().getShort(64 + 4) + " from "
                    + counters.from().lid());
            System.out.println("tail " + HexFormat.of().formatHex(counters.mad().array(), 224, 256));
            Client.Reply record = client.ask(Request.nodeRecord(3, port.smLid(), TwoHosts.RIGHT_LID));
            System.out.println("sa " + Guids.format(record.mad().getLong(56 + 4 + 12)));
            client.send(Request.ofUnknownClass(4), Request.nodeInfo(5, 1, 4));
            System.out.println(client.next(Client.Failed.class));
            System.out.println(client.next(Client.Failed.class));
        }
    }

    private static void flood(ChannelSource source) {
        // The library has eight descriptors and would run out of them, or crash, if closing were careless.
        for (int round = 0; round < 12; round++) {
            try (Client client = new Client(source)) {
                client.awaitOpened();
                client.send(Request.nodeInfo(1, 1), Request.portCounters(2, TwoHosts.RIGHT_LID, 1));
            }
        }
        System.out.println(Flood.run(source, Request.portCounters(0, TwoHosts.RIGHT_LID, 1), 20_000)
                .distinctReplies());
    }

    private static void outliveIbsim(ChannelSource source) {
        try (Client client = new Client(source)) {
            client.awaitOpened();
            System.out.println("open");
            new Scanner(System.in, StandardCharsets.UTF_8).nextLine();
            client.send(Request.nodeInfo(1));
            Client.await(client.loop().termination());
        }
    }
}
