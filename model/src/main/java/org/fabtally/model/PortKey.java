package org.fabtally.model;

/** A port's identity. Its LID, name and neighbour are only facts about it. */
public record PortKey(long guid, int number) implements Comparable<PortKey> {
    @Override
    public int compareTo(PortKey other) {
        int byGuid = Long.compareUnsigned(guid, other.guid);
        return byGuid != 0 ? byGuid : Integer.compare(number, other.number);
    }

    @Override
    public String toString() {
        return Guids.format(guid) + ":" + number;
    }
}
