package org.fabtally.model;

/** A width in lanes and a speed. */
public record LinkRate(int width, Speed speed) {
    public static final LinkRate UNKNOWN = new LinkRate(0, Speed.UNKNOWN);

    public boolean isKnown() {
        return width > 0 && speed != Speed.UNKNOWN;
    }

    /** The most data that one direction can carry; zero when the rate is not known. */
    public double bytesPerSecond() {
        return width * speed.dataBitsPerSecond() / Byte.SIZE;
    }

    @Override
    public String toString() {
        return isKnown() ? width + "x " + speed : "unknown";
    }
}
