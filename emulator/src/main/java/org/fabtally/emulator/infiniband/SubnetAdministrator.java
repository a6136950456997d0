package org.fabtally.emulator.infiniband;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import org.fabtally.emulator.Exchange;
import org.fabtally.emulator.Request;
import org.fabtally.emulator.hardware.Endpoint;
import org.fabtally.emulator.hardware.HardwarePort;
import org.fabtally.emulator.hardware.ManagerState;
import org.fabtally.emulator.hardware.Redirections;
import org.fabtally.emulator.hardware.ServiceRegistry;
import org.fabtally.emulator.hardware.Subnet;
import org.fabtally.emulator.mad.Packet;

/** Answers SA queries at the subnet manager's port, about the part of the fabric that the manager reaches. */
public final class SubnetAdministrator {
    private static final int RMPP = 24;
    private static final int SM_KEY = 36;
    private static final int ATTRIBUTE_OFFSET = 44;
    private static final int COMPONENT_MASK = 48;
    private static final int DATA = 56;

    private static final int PATH_RECORD = 0x35;
    private static final int PATH_STRIDE = 64;
    private static final long BY_DGID = 1 << 2;
    private static final long BY_DLID = 1 << 4;
    private static final long TRUSTED_KEY = 1;

    private static final int INVALID_REQUEST = 0x0200;
    private static final int NO_RECORDS = 0x0300;
    private static final int TOO_MANY_RECORDS = 0x0400;
    private static final int TOO_FEW_COMPONENTS = 0x0600;

    private final Subnet subnet;
    private final ManagerState manager;
    private final NodeAttributes attributes;

    public SubnetAdministrator(Subnet subnet, ManagerState manager, NodeAttributes attributes) {
        this.subnet = subnet;
        this.manager = manager;
        this.attributes = attributes;
    }

    /** Puts the reply in the exchange, and returns the status. */
    public int serve(Exchange exchange, Endpoint at) {
        Packet mad = exchange.mad;
        long key = mad.get(SM_KEY, 8);
        boolean listening = at == manager.home && subnet.managerPresent && exchange.address.qp() == 1;
        if (!listening || !exchange.carries(manager.sl, Endpoint.MANAGEMENT_PKEY) || (key != 0 && key != TRUSTED_KEY)) {
            return Packet.NO_REPLY;
        }
        if (mad.attribute() == Request.CLASS_PORT_INFO && mad.method() == Request.GET) {
            mad.zero(DATA, Packet.MAD_BYTES - DATA);
            mad.put(DATA, 2, 0x0102);
            return 0;
        }
        if (mad.attribute() == ServiceRegistry.ATTRIBUTE) {
            return serveServices(exchange);
        }
        RecordKind kind = RecordKind.of(mad.attribute());
        boolean isQuery = mad.method() == Request.GET || mad.method() == Request.GET_TABLE;
        if (!isQuery || (kind == null && mad.attribute() != PATH_RECORD)) {
            return Packet.ATTRIBUTE_UNSUPPORTED;
        }
        long mask = mad.get(COMPONENT_MASK, 8);
        Packet table = new Packet(Packet.MAD_BYTES);
        System.arraycopy(mad.bytes, 0, table.bytes, 0, DATA);
        table.length = DATA;
        if (kind == null) {
            if ((mask & (BY_DGID | BY_DLID)) == 0) {
                return TOO_FEW_COMPONENTS;
            }
            appendPath(table, mad, mask, exchange.channel.local);
            return finish(exchange, table, PATH_STRIDE);
        }
        if (!kind.understands(mask) || (kind == RecordKind.PKEY_TABLE && manager.guardsPkeyRecords && key == 0)) {
            return INVALID_REQUEST;
        }
        for (Endpoint endpoint : candidates(mad, mask)) {
            if (subnet.connects(at, endpoint)) {
                appendRecords(table, kind, endpoint, mad, mask);
            }
        }
        return finish(exchange, table, kind.stride);
    }

    private int serveServices(Exchange exchange) {
        Packet mad = exchange.mad;
        if (mad.method() != Request.GET && mad.method() != Request.GET_TABLE) {
            return manager.services.change(mad, subnet.timeline.now());
        }
        Packet table = new Packet(Packet.MAD_BYTES);
        System.arraycopy(mad.bytes, 0, table.bytes, 0, DATA);
        table.length = DATA;
        for (byte[] record : manager.services.matching(mad, subnet.timeline.now())) {
            int at = grow(table, ServiceRegistry.STRIDE);
            System.arraycopy(record, 0, table.bytes, at, record.length);
        }
        return finish(exchange, table, ServiceRegistry.STRIDE);
    }

    /** Every record begins with a LID, and mask bit 0 selects by it. */
    private List<Endpoint> candidates(Packet request, long mask) {
        if ((mask & 1) == 0) {
            return subnet.endpoints();
        }
        Endpoint holder = subnet.lids.holder(request.u16(DATA));
        return holder == null ? List.of() : List.of(holder);
    }

    private void appendRecords(Packet table, RecordKind kind, Endpoint endpoint, Packet request, long mask) {
        Appender records = fill -> {
            int at = grow(table, kind.stride);
            table.put(at, 2, endpoint.lid);
            fill.accept(at);
            if (!kind.matches(mask & ~1L, table.bytes, at, request.bytes, DATA)) {
                table.zero(at, kind.stride);
                table.length = at;
            }
        };
        for (HardwarePort port : endpoint.node.isSwitch ? endpoint.node.ports() : List.of(endpoint.port)) {
            appendRecordsOfPort(records, table, kind, port);
        }
    }

    private interface Appender {
        /** The argument fills in a record, all but its LID, at the offset that it is given. */
        void append(IntConsumer fill);
    }

    private void appendRecordsOfPort(Appender records, Packet table, RecordKind kind, HardwarePort port) {
        HardwarePort peer = port.peer;
        if (kind == RecordKind.NODE && port.ownsLid()) {
            records.append(at -> {
                attributes.writeNodeInfo(table, at + 4, port);
                port.node.writeDescription(table, at + 44);
            });
        } else if (kind == RecordKind.SWITCH_INFO && port.number == 0) {
            records.append(at -> attributes.writeSwitchInfo(table, at + 4, port.node));
        } else if (kind == RecordKind.PORT_INFO) {
            records.append(at -> {
                table.put(at + 2, 1, port.number);
                attributes.writePortInfo(table, at + 4, port, port.number);
            });
        } else if (kind == RecordKind.LINK && port.active && peer != null) {
            records.append(at -> {
                table.put(at + 2, 1, port.number);
                table.put(at + 3, 1, peer.number);
                table.put(at + 4, 2, peer.endpoint().lid);
            });
        } else if (kind == RecordKind.PKEY_TABLE && port.active) {
            for (int i = 0; i < NodeAttributes.pkeyBlocks(port); i++) {
                int block = i;
                records.append(at -> {
                    table.put(at + 2, 2, block);
                    table.put(at + 4, 1, port.number);
                    attributes.writePkeyBlock(table, at + 8, port, block);
                });
            }
        }
    }

    private void appendPath(Packet table, Packet request, long mask, Endpoint asker) {
        int lid = (mask & BY_DGID) != 0 ? lidOfGid(request, DATA + 8) : request.u16(DATA + 40);
        Endpoint holder = subnet.lids.holder(lid);
        boolean isSpare = holder == null && lid != 0 && (mask & BY_DGID) != 0;
        if (isSpare || (holder != null && subnet.connects(asker, holder))) {
            int at = grow(table, PATH_STRIDE);
            table.put64(at + 8, Endpoint.GID_PREFIX);
            table.put64(at + 16, subnet.redirections.guidOf(lid));
            table.put64(at + 24, Endpoint.GID_PREFIX);
            table.put64(at + 32, asker.port.portGuid());
            table.put(at + 40, 2, lid);
            table.put(at + 42, 2, asker.lid);
            table.put(at + 49, 1, 0x80);
            table.put(at + 50, 2, Endpoint.MANAGEMENT_PKEY);
        }
    }

    private int lidOfGid(Packet request, int at) {
        if (request.get(at, 8) != Endpoint.GID_PREFIX) {
            return 0;
        }
        long guid = request.get(at + 8, 8);
        return subnet.endpoints().stream()
                .filter(endpoint -> endpoint.port.portGuid() == guid)
                .mapToInt(endpoint -> endpoint.lid)
                .findFirst()
                .orElse(Redirections.spareLidOf(guid));
    }

    private int finish(Exchange exchange, Packet table, int stride) {
        int count = (table.length - DATA) / stride;
        table.zero(RMPP, ATTRIBUTE_OFFSET - RMPP);
        table.put(ATTRIBUTE_OFFSET, 2, count == 0 ? 0 : stride / 8);
        if (table.method() == Request.GET) {
            if (count != 1) {
                return count == 0 ? NO_RECORDS : TOO_MANY_RECORDS;
            }
            table.length = Packet.MAD_BYTES;
        } else {
            // The kernel reassembles the segments behind the header of the first.
            int segments = Math.max(1, Math.floorDiv(table.length - DATA + 199, 200));
            table.put(RMPP, 2, 0x0101);
            table.put(RMPP + 2, 1, manager.cutsTables ? 1 : segments == 1 ? 7 : 3);
            table.put(RMPP + 4, 4, 1);
            table.put(RMPP + 8, 4, table.length - DATA + 20L * segments);
            table.length = manager.cutsTables ? Math.min(table.length, Packet.MAD_BYTES) : table.length;
        }
        exchange.longReply = table;
        return 0;
    }

    /** Returns the offset of a new record. */
    private static int grow(Packet table, int stride) {
        int at = table.length;
        table.length += stride;
        if (table.length > table.bytes.length) {
            table.bytes = Arrays.copyOf(table.bytes, 2 * table.length);
        }
        return at;
    }
}
