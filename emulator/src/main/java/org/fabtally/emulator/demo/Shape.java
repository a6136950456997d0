package org.fabtally.emulator.demo;

import java.util.SplittableRandom;

/**
 * The size of a demo cluster. Besides these it has a leaf for storage and login nodes.
 *
 * @param gpuHosts each has four adapters, spread over two leaves of their own
 * @param spines each leaf has two cables to each
 */
public record Shape(int computeLeaves, int hostsPerLeaf, int gpuHosts, int spines) {
    /** 110 hosts and 412 linked ports. */
    public static final Shape USUAL = new Shape(6, 16, 8, 4);

    public Shape {
        require("compute leaves", computeLeaves, 3, 17);
        require("hosts per leaf", hostsPerLeaf, 4, 32);
        require("GPU hosts", gpuHosts, 1, 16);
        require("spines", spines, 1, 4);
    }

    /** Mostly smaller than the usual one, so that many can be tried. */
    public static Shape random(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        return new Shape(random.nextInt(3, 7), random.nextInt(4, 17), random.nextInt(1, 5), random.nextInt(1, 5));
    }

    private static void require(String what, int value, int least, int most) {
        if (value < least || value > most) {
            throw new IllegalArgumentException(
                    "A demo cluster has %d to %d %s, not %d".formatted(least, most, what, value));
        }
    }
}
