package org.fabtally.emulator.omnipath;

import java.util.EnumSet;
import java.util.Set;
import org.fabtally.emulator.Audit;
import org.fabtally.emulator.ErrorSlot;
import org.fabtally.emulator.Request;
import org.fabtally.emulator.hardware.Endpoint;
import org.fabtally.emulator.hardware.HardwarePort;
import org.fabtally.emulator.hardware.OmniPathState;
import org.fabtally.emulator.hardware.Subnet;
import org.fabtally.emulator.hardware.VirtualLanes;
import org.fabtally.emulator.mad.Packet;
import org.fabtally.emulator.omnipath.OmniPathRegister.Block;
import org.fabtally.model.Counter;

/**
 * Answers Omni-Path's performance requests for every node. All but PortStatus name their ports by a mask:
 *
 * <pre>
 * 0 port mask, 256 bits with port 0 last   32 mask of VLs, counters or records   36 resolution
 * </pre>
 */
final class OmniPathPerformanceAgent {
    private static final int DATA = 24;
    private static final int MASK_BYTES = 32;
    private static final int SELECT = DATA + MASK_BYTES;
    private static final int RESOLUTION = SELECT + 4;
    private static final int REQUEST_BYTES = 40;
    private static final int BLOCKS = DATA + REQUEST_BYTES;

    private static final int TOO_LARGE = 0x0100;
    private static final int COUNT_DISAGREES = 0x0200;

    private final Subnet subnet;
    private final Audit audit;
    private final long[] counts = new long[Counter.COUNT];
    private final HardwarePort[] selected = new HardwarePort[MASK_BYTES * Byte.SIZE];
    private int selectedCount;

    OmniPathPerformanceAgent(Subnet subnet, Audit audit) {
        this.subnet = subnet;
        this.audit = audit;
    }

    static int firstPort(Packet mad) {
        return mad.attribute() == Request.PORT_STATUS ? mad.u8(DATA) : Math.max(0, nextPort(mad, 0));
    }

    /** The first port in the mask from this one on, or -1. */
    private static int nextPort(Packet mad, int from) {
        for (int word = from / Long.SIZE; word < MASK_BYTES / Long.BYTES; word++) {
            long bits = mad.get64(SELECT - Long.BYTES * (word + 1)) & (word == from / Long.SIZE ? -1L << from : -1L);
            if (bits != 0) {
                return word * Long.SIZE + Long.numberOfTrailingZeros(bits);
            }
        }
        return -1;
    }

    /** Writes the reply over the request, and returns the status. */
    int serve(Packet mad, Endpoint endpoint, long now) {
        int attribute = mad.attribute();
        boolean isGet = mad.method() == Request.GET;
        if (!isGet && mad.method() != Request.SET) {
            return Packet.METHOD_UNSUPPORTED;
        }
        boolean supported = switch (attribute) {
            case Request.CLASS_PORT_INFO,
                    Request.PORT_STATUS,
                    Request.DATA_PORT_COUNTERS,
                    Request.ERROR_PORT_COUNTERS -> isGet;
            case Request.CLEAR_PORT_STATUS -> !isGet;
            default -> attribute == Request.ERROR_INFO;
        };
        if (!supported || endpoint.node.refuses(Request.PERFMGT, attribute)) {
            return Packet.ATTRIBUTE_UNSUPPORTED;
        }
        if (attribute == Request.CLASS_PORT_INFO) {
            OmniPathAgents.writeClassPortInfo(mad, DATA);
            return mad.modifier() == 0 ? 0 : Packet.BAD_FIELD;
        }
        int status = selectPorts(mad, endpoint);
        if (status != 0) {
            return status;
        }
        return switch (attribute) {
            case Request.PORT_STATUS -> writeStatus(mad, now);
            case Request.DATA_PORT_COUNTERS -> writeBlocks(mad, Block.DATA, Block.DATA_VL, now);
            case Request.ERROR_PORT_COUNTERS -> writeBlocks(mad, Block.ERRORS, Block.ERRORS_VL, now);
            case Request.CLEAR_PORT_STATUS -> clear(mad, now);
            default -> isGet ? writeErrorInfo(mad, now) : rearm(mad, now);
        };
    }

    private int selectPorts(Packet mad, Endpoint endpoint) {
        boolean byMask = mad.attribute() != Request.PORT_STATUS;
        selectedCount = 0;
        for (int number = byMask ? nextPort(mad, 0) : mad.u8(DATA);
                number >= 0;
                number = byMask ? nextPort(mad, number + 1) : -1) {
            HardwarePort port = endpoint.node.portOrNull(number);
            if (port == null || port.endpoint() != endpoint) {
                return Packet.BAD_FIELD;
            }
            if (port.countersRefused) {
                return Packet.ATTRIBUTE_UNSUPPORTED;
            }
            selected[selectedCount++] = port;
        }
        int due = mad.attribute() == Request.CLEAR_PORT_STATUS ? 1 : selectedCount;
        if (selectedCount > 0 && mad.modifier() >>> 24 == due) {
            return 0;
        }
        return endpoint.node.isSwitch ? COUNT_DISAGREES : Packet.BAD_FIELD;
    }

    private int writeStatus(Packet mad, long now) {
        int vlMask = (int) mad.get(DATA + 4, 4);
        if ((vlMask & ~VirtualLanes.MASK) != 0) {
            return Packet.BAD_FIELD;
        }
        mad.endWithZeros(DATA, Block.STATUS.bytes + Integer.bitCount(vlMask) * Block.STATUS_VL.bytes);
        mad.put(DATA + 4, 4, vlMask);
        writePort(mad, DATA, selected[0], Block.STATUS, Block.STATUS_VL, vlMask, now);
        mad.put(DATA + 209, 1, OmniPathState.linkQualityOf(selected[0]));
        return 0;
    }

    private int writeBlocks(Packet mad, Block block, Block vlBlock, long now) {
        int vlMask = (int) mad.get(SELECT, 4);
        int stride = block.bytes + Integer.bitCount(vlMask) * vlBlock.bytes;
        if ((vlMask & ~VirtualLanes.MASK) != 0) {
            return Packet.BAD_FIELD;
        }
        if (!makeRoom(mad, stride)) {
            return TOO_LARGE;
        }
        for (int i = 0, at = BLOCKS; i < selectedCount; i++, at += stride) {
            HardwarePort port = selected[i];
            writePort(mad, at, port, block, vlBlock, vlMask, now);
            if (block == Block.DATA) {
                mad.put(at + 7, 1, OmniPathState.linkQualityOf(port));
                mad.put64(at + 128, port.ledger == null ? 0 : errorSummary(port, mad.u8(RESOLUTION + 3)));
            }
        }
        return 0;
    }

    private boolean makeRoom(Packet mad, int bytesPerPort) {
        boolean fits = BLOCKS + selectedCount * bytesPerPort <= OmniPathDialect.MAD_BYTES_MAX;
        if (fits) {
            mad.endWithZeros(BLOCKS, selectedCount * bytesPerPort);
        }
        return fits;
    }

    /** Leaves the port's true counts in {@link #counts}. */
    private void writePort(Packet mad, int at, HardwarePort port, Block block, Block vlBlock, int vlMask, long now) {
        port.count(now, counts);
        long[] zero = port.wideZero();
        mad.put(at, 1, port.number);
        for (int i = 0; i < block.ids.length; i++) {
            int id = block.ids[i];
            block.registers[i].write(mad, at + block.offsets[i], counts[id] - zero[id]);
        }
        int vlAt = at + block.bytes;
        for (int left = vlMask; left != 0; left &= left - 1, vlAt += vlBlock.bytes) {
            int vl = Integer.numberOfTrailingZeros(left);
            for (int i = 0; i < vlBlock.ids.length; i++) {
                int id = vlBlock.ids[i];
                mad.put64(vlAt + vlBlock.offsets[i], VirtualLanes.shown(port, vl, id, counts[id], zero[id]));
            }
        }
        if (subnet.remembersReads) {
            for (int id : block.ids) {
                port.noteRead(id, counts[id]);
            }
        }
    }

    /** The two counters that tick on healthy links are shifted right before they are added. */
    private long errorSummary(HardwarePort port, int resolution) {
        int integrityField = resolution >>> 4;
        int recoveryField = resolution & 0xF;
        long sum = 0;
        for (OmniPathRegister register : Block.ERRORS.registers) {
            int id = register.counter().id();
            int shift = switch (register.counter()) {
                case LOCAL_LINK_INTEGRITY_ERRORS -> integrityField == 0 ? 0 : integrityField + 8;
                case LINK_ERROR_RECOVERY -> recoveryField == 0 ? 0 : recoveryField + 2;
                default -> 0;
            };
            sum += register.saturate(counts[id] - port.wideZero()[id]) >>> shift;
        }
        return sum;
    }

    private int clear(Packet mad, long now) {
        int select = (int) mad.get(SELECT, 4);
        for (int i = 0; i < selectedCount; i++) {
            HardwarePort port = selected[i];
            port.count(now, counts);
            Set<Counter> cleared = EnumSet.noneOf(Counter.class);
            for (OmniPathRegister register : OmniPathRegister.ALL) {
                if ((select >>> register.select() & 1) != 0) {
                    cleared.add(register.counter());
                    port.clearAt(
                            register.counter().id(), counts[register.counter().id()]);
                }
            }
            audit.noteClear(new Audit.Clear(now, port.key(), Request.CLEAR_PORT_STATUS, select, 0, cleared));
        }
        mad.endWithZeros(BLOCKS, 0);
        return 0;
    }

    private int writeErrorInfo(Packet mad, long now) {
        if (!makeRoom(mad, ErrorSlot.BLOCK_BYTES)) {
            return TOO_LARGE;
        }
        for (int i = 0, at = BLOCKS; i < selectedCount; i++, at += ErrorSlot.BLOCK_BYTES) {
            HardwarePort port = selected[i];
            mad.put(at, 1, port.number);
            if (port.ledger != null) {
                port.count(now, counts);
                port.omniPath().latches.write(mad, at, counts);
            }
        }
        return 0;
    }

    private int rearm(Packet mad, long now) {
        for (int i = 0; i < selectedCount; i++) {
            HardwarePort port = selected[i];
            if (port.ledger != null) {
                port.count(now, counts);
                port.omniPath().latches.rearm((int) mad.get(SELECT, 4), counts);
            }
        }
        mad.endWithZeros(BLOCKS, 0);
        return 0;
    }
}
