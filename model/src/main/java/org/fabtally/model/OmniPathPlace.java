package org.fabtally.model;

/**
 * Where Omni-Path keeps a counter: in bytes from the start of a port's block, and negative where it is absent.
 *
 * @param inStatus in PortStatus, which has them all
 * @param inData in DataPortCounters, which has all but the errors
 * @param inErrors in ErrorPortCounters
 * @param inVl from the start of a virtual lane's block
 * @param bytes 1, 4 or 8
 * @param selectBit in the mask of ClearPortStatus
 */
public record OmniPathPlace(int inStatus, int inData, int inErrors, int inVl, int bytes, int selectBit) {
    /** A gauge is a few bits of some field, and has a line of its own in the decoder. */
    static final OmniPathPlace GAUGE = opa(-1, -1, -1, -1, 0, -1);

    static OmniPathPlace opa(int inStatus, int inData, int inErrors, int inVl, int bytes, int selectBit) {
        return new OmniPathPlace(inStatus, inData, inErrors, inVl, bytes, selectBit);
    }
}
