package org.fabtally.transport.testing;

/** A topology for ibsim, with LIDs given so that tests can name them. */
public final class TwoHosts {
    public static final long LEFT_PORT_GUID = 0x0002c90300000011L;
    public static final long RIGHT_NODE_GUID = 0x0002c90300000020L;
    public static final long RIGHT_PORT_GUID = 0x0002c90300000021L;
    public static final int LEFT_LID = 11;
    public static final int RIGHT_LID = 12;
    public static final String TOPOLOGY = """
            caguid=0x0002c90300000010
            Ca 1 "left"
            [1] "leaf"[1] # lid 11 lmc 0 "leaf" lid 10 4xQDR

            caguid=0x0002c90300000020
            Ca 1 "right"
            [1] "leaf"[2] # lid 12 lmc 0 "leaf" lid 10 4xQDR

            switchguid=0x0002c90200000030
            Switch 4 "leaf" # "leaf" enhanced port 0 lid 10 lmc 0
            [1] "left"[1]
            [2] "right"[1]
            """;

    private TwoHosts() {}
}
