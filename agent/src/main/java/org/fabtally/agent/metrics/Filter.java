package org.fabtally.agent.metrics;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fabtally.agent.api.Parameters;
import org.fabtally.agent.query.CounterNames;
import org.fabtally.agent.select.Selectors;
import org.fabtally.agent.settings.Setting;
import org.fabtally.agent.settings.Settings;
import org.fabtally.agent.text.Spelling;
import org.fabtally.agent.text.UsageException;
import org.fabtally.model.Counter;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.Topology;

/**
 * Which series are wanted.
 *
 * @param groups the site's own, which selectors may name
 * @param shard from 1 up to {@code shards}
 */
public record Filter(
        Set<Part> parts,
        long counters,
        List<String> selectors,
        Map<String, List<String>> groups,
        int shard,
        int shards) {
    private static final Pattern SHARD = Pattern.compile("(\\d{1,4})/(\\d{1,4})");

    /** A comma within brackets belongs to a host list. */
    private static final Pattern BETWEEN_SELECTORS = Pattern.compile(",(?![^\\[]*\\])");

    /** What {@code [metrics]} says. */
    public static Filter of(Settings settings) {
        try {
            return of(settings, new Parameters());
        } catch (UsageException e) {
            throw new FabtallyException("The settings under [metrics] are wrong. " + e.getMessage(), e);
        }
    }

    /** A parameter that is given replaces its setting. */
    static Filter of(Settings settings, Parameters asked) {
        List<String> collect = new ArrayList<>(asked.all("collect"));
        collect.addAll(asked.all("collect[]"));
        List<String> selectors = asked.names().contains("select")
                ? asked.all("select")
                : BETWEEN_SELECTORS
                        .splitAsStream(settings.text(Setting.METRICS_SELECT))
                        .map(String::strip)
                        .toList();
        String share = asked.get("shard").orElse("1/1");
        Matcher shard = SHARD.matcher(share);
        int number = shard.matches() ? Integer.parseInt(shard.group(1)) : 0;
        if (number < 1 || number > Integer.parseInt(shard.group(2))) {
            throw new UsageException(
                    "shard cannot be %s. Write 2/4 for the second of four.".formatted(Spelling.quote(share)));
        }
        Set<Part> parts = Part.listed(joined(collect, settings.text(Setting.METRICS_COLLECT)));
        if (!settings.isOn(Setting.READ_ADAPTERS)) {
            // Every one of them would show as silent.
            parts.remove(Part.HCA);
        }
        return new Filter(
                parts,
                countersIn(joined(asked.all("counter"), settings.text(Setting.METRICS_COUNTERS))),
                selectors.stream().filter(selector -> !selector.isBlank()).toList(),
                settings.groups(),
                number,
                Integer.parseInt(shard.group(2)));
    }

    /** What is not about one device is in the first shard alone. */
    public boolean wants(Part part) {
        return parts.contains(part) && (shard == 1 || (part != Part.FINDINGS && part != Part.AGENT));
    }

    /** GUIDs come in runs with even steps, so they are mixed first. A device stays in its shard for ever. */
    boolean inShard(long guid) {
        long mixed = (guid * 0x9E3779B97F4A7C15L) >>> Integer.SIZE;
        return (mixed * shards) >>> Integer.SIZE == shard - 1;
    }

    /** @param unmatched told of each selector that names nothing; it may throw */
    BitSet portsIn(Topology topology, Consumer<FabtallyException> unmatched) {
        BitSet ports = new BitSet();
        if (selectors.isEmpty()) {
            ports.set(0, topology.portCount());
            return ports;
        }
        Selectors known = Selectors.in(topology, () -> groups);
        for (String selector : selectors) {
            try {
                ports.or(known.select(List.of(selector)).ports());
            } catch (FabtallyException e) {
                unmatched.accept(e);
            }
        }
        return ports;
    }

    /** The fabric's kind is not known yet, so the words that stand for several take in those of every kind. */
    private static long countersIn(String list) {
        long bits = 0;
        for (String name : list.split(",", -1)) {
            bits |= switch (name.strip().toLowerCase(Locale.ROOT)) {
                case "all" -> Counter.ALL_BITS;
                case "errors" -> Counter.bitsOf(Counter.Unit.ERRORS);
                default -> Counter.named(name).map(Counter::bit).orElseGet(() -> CounterNames.bitsOf(name));
            };
        }
        return bits;
    }

    private static String joined(List<String> given, String otherwise) {
        return given.isEmpty() ? otherwise : String.join(",", given);
    }
}
