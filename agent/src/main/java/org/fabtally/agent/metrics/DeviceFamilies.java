package org.fabtally.agent.metrics;

import java.util.List;
import org.fabtally.model.Counter;

/** The exporter's families for switches or for adapters, which differ little but in their prefix. */
final class DeviceFamilies {
    static final List<DeviceFamilies> BOTH = List.of(new DeviceFamilies(Part.SWITCH), new DeviceFamilies(Part.HCA));

    final Part kind;
    final Family info;
    final Family uplink;
    final Family rate;
    final Family rawRate;
    final Family up;
    final Family duration;
    final Family error;
    final Family timeout;

    private final String prefix;
    private final List<Family> counters;

    private DeviceFamilies(Part kind) {
        this.kind = kind;
        String word = kind.label();
        prefix = "infiniband_" + word + "_";
        info = Family.gauge(prefix + "info", "Always 1; the labels give the name and the LID.", "guid", word, "lid");
        uplink = Family.gauge(
                prefix + "uplink_info",
                "Always 1; the labels name the far end of a linked port.",
                "guid",
                "port",
                word,
                "uplink",
                "uplink_guid",
                "uplink_type",
                "uplink_port",
                "uplink_lid");
        String ratePrefix = kind == Part.SWITCH ? prefix + "port_" : prefix;
        String[] rateLabels = kind == Part.SWITCH ? new String[] {"guid", "port"} : new String[] {"guid"};
        rate = Family.gauge(
                ratePrefix + "rate_bytes_per_second", "The most data that one direction can carry.", rateLabels);
        rawRate = Family.gauge(
                ratePrefix + "raw_rate_bytes_per_second", "The link's nominal signalling rate.", rateLabels);
        up = Family.gauge(prefix + "up", "0 if none of its linked ports answered in the last sweep.", "guid", word);
        duration = Family.gauge(
                prefix + "collect_duration_seconds",
                "From the start of the last sweep until its last port was read.",
                "guid",
                "collector");
        error = Family.gauge(
                prefix + "collect_error", "1 if only some of its linked ports were read.", "guid", "collector");
        timeout = Family.gauge(
                prefix + "collect_timeout", "1 if none of its linked ports was read.", "guid", "collector");
        counters = Counter.ALL.stream().map(this::ofWholePort).toList();
    }

    private Family ofWholePort(Counter counter) {
        return counter.isGauge()
                ? Family.gauge(
                        prefix + "port_" + counter.label(),
                        counter.specificationName() + ", as last read.",
                        "guid",
                        "port")
                : portCounter(counter.label(), helpFor(counter));
    }

    Family byVl(Counter counter) {
        return Family.counter(prefix + "port_vl_" + counter.label(), helpFor(counter), "guid", "port", "vl");
    }

    private static String helpFor(Counter counter) {
        return "Running total of " + counter.specificationName()
                + (counter.unit() == Counter.Unit.BYTES ? ", in bytes." : ".");
    }

    Family of(Counter counter) {
        return counters.get(counter.id());
    }

    Family portCounter(String suffix, String help) {
        return Family.counter(prefix + "port_" + suffix, help, "guid", "port");
    }
}
