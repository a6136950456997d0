package org.fabtally.bench.soak;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.fabtally.agent.collect.VirtualClock;
import org.fabtally.agent.settings.Setting;
import org.fabtally.agent.settings.Settings;
import org.fabtally.agent.settings.Site;
import org.fabtally.bench.store.Scorecard;
import org.fabtally.emulator.EmulatedFabric;
import org.fabtally.emulator.blueprint.Blueprints;

/** Days in the life of a small fabric and its agent, in virtual time. */
final class Days {
    private static final Duration DAY = Duration.ofDays(1);
    private static final long START_MS = Instant.parse("2026-01-01T00:00:00Z").toEpochMilli();
    /** Before each start. The odd seconds keep sweeps clear of midnight, when totals are compared. */
    private static final Duration DOWNTIME = Duration.ofMinutes(20).plusSeconds(25);

    private static final int HOSTS = 16;
    private static final int DAYS_AN_ADAPTER = 3;
    private static final int DAYS_A_SWITCH = 12;
    private static final int RESTARTS = 12;
    private static final List<String> QUERIES = List.of(
            "check",
            "check?select=HOST&from=-1d&evidence=true",
            "status",
            "sweeps?from=-1h",
            "events?from=-1d",
            "topology",
            "topology?from=-1d",
            "counters",
            "history?select=HOST&from=-1d",
            "top?by=errors&from=-7d",
            "map?from=-1d",
            "timeline?select=HOST&from=-1d",
            "job?select=HOST&select=node00000&from=-20h&to=-2h",
            "group?list=load&kind=uplinks&from=-1d",
            "export?from=-1d&step=1h&format=csv",
            "mark?type=maintenance&until=5h&select=HOST",
            "freeze?lease=2d");

    /** Retentions are in days. */
    record Plan(int days, int daysASample, String interval, int raw, int minutes, int hours) {}

    final Samples samples;
    final Reckoning reckoning;
    private final Plan plan;
    private final Path folder;
    private final Settings settings;
    private final VirtualClock clock = new VirtualClock(START_MS);
    private final EmulatedFabric fabric = new EmulatedFabric(Blueprints.load("fat-tree:4"), 1, clock::nanoTime);
    private final Faults faults = new Faults(fabric, DAY, 1);
    private long queryBytes;
    private long alertChanges;
    private int portsKnown;
    private boolean damaged;

    Days(Plan plan, Path folder) throws IOException {
        this.plan = plan;
        this.folder = folder;
        samples = new Samples(folder.resolve("samples.csv"));
        reckoning = new Reckoning(fabric, plan.hours);
        settings = Settings.withoutFile(
                Site.of(null, null, Map.of()),
                Map.of(
                        Setting.DATA,
                        folder.resolve("data").toString(),
                        Setting.INTERVAL,
                        plan.interval,
                        Setting.RECHECK_SMPS,
                        "16",
                        Setting.WINDOW_SWEEPS,
                        "288",
                        Setting.RAW_RETENTION,
                        plan.raw + "d",
                        Setting.MINUTE_RETENTION,
                        plan.minutes + "d",
                        Setting.HOUR_RETENTION,
                        plan.hours + "d"));
    }

    /** The agent restarts only in the first third, since a restart would hide a leak. */
    void live() throws IOException {
        faults.start();
        int firstThird = plan.days / 3;
        int stint = Math.max(2, firstThird / RESTARTS);
        for (int day = 1; day <= plan.days; ) {
            int lastDay = day + stint - 1 <= firstThird ? day + stint - 1 : plan.days;
            clock.advanceNanos(DOWNTIME.toNanos());
            try (VirtualAgent agent = new VirtualAgent(settings, fabric, clock)) {
                for (; day <= lastDay; day++) {
                    liveDay(agent, day);
                }
                alertChanges = agent.alertChanges();
                portsKnown = agent.store.topology().portCount();
                damaged |= agent.ask("verify").status() != 0;
            }
        }
    }

    long alertChanges() {
        return alertChanges;
    }

    void judge(Scorecard card) {
        samples.judge(card);
        Samples.count(card, "Totals compared", reckoning.compared(), reckoning.compared() > 0, "some");
        Samples.count(card, "Totals that were wrong", reckoning.wrong(), reckoning.wrong() == 0, "none");
        Samples.count(card, "Alerts opened, changed or cleared", alertChanges, alertChanges >= plan.days, "one a day");
        Samples.count(card, "Ports ever seen", portsKnown, portsKnown > 6 * HOSTS, "over " + 6 * HOSTS);
        Samples.count(card, "Damage that verify found", damaged ? 1 : 0, !damaged, "none");
    }

    private void liveDay(VirtualAgent agent, int day) throws IOException {
        // Ports are never forgotten, and what they cost would hide what time costs.
        boolean replaces = day <= plan.days / 3;
        if (replaces && day % DAYS_AN_ADAPTER == 0) {
            faults.replace(false);
            agent.ask("mark?type=repaired&select=node00001");
        }
        if (replaces && day % DAYS_A_SWITCH == 0) {
            faults.replace(true);
        }
        long endMs = START_MS + day * DAY.toMillis();
        agent.runUntil(endMs);
        reckoning.closeDay(agent.store, endMs, faults.takeZeroed());
        long before = allocatedBytes();
        for (String query : QUERIES) {
            agent.ask(query.replace("HOST", String.format(Locale.ROOT, "node%05d", 1 + day % (HOSTS - 1))));
        }
        queryBytes += allocatedBytes() - before;
        if (day % plan.daysASample == 0) {
            samples.add(Gauge.read(settings.dataDirectory())
                    .with(Level.QUERY_GARBAGE, queryBytes / (double) (plan.daysASample << 20)));
            Gauge.describeMemory(folder, Integer.toString(day));
            queryBytes = 0;
        }
    }

    private static long allocatedBytes() {
        return ManagementFactory.getPlatformMXBean(ThreadMXBean.class).getCurrentThreadAllocatedBytes();
    }
}
