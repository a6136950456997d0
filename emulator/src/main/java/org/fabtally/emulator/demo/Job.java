package org.fabtally.emulator.demo;

import java.time.Duration;
import java.util.List;

/**
 * A batch job that ran on the demo cluster. Its times are ages of the fabric.
 *
 * @param hostList the hosts as Slurm writes them, such as {@code cn[009-024]}
 */
public record Job(String hostList, List<String> hosts, Duration from, Duration to) {
    public Job {
        hosts = List.copyOf(hosts);
    }
}
