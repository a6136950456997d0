package org.fabtally.transport;

import java.util.List;

/**
 * The port that a channel sends from.
 *
 * @param device as {@code --ca} takes it
 * @param lid zero until a subnet manager has assigned one
 * @param pkeys the P_Key table, by index
 * @param pkeyIndex the index that performance and SA requests use
 */
public record LocalPort(
        String device,
        int number,
        long portGuid,
        long gidPrefix,
        int lid,
        int smLid,
        int smSl,
        List<Integer> pkeys,
        int pkeyIndex) {}
