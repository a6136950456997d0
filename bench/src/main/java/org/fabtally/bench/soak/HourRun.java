package org.fabtally.bench.soak;

import static org.fabtally.bench.store.Scorecard.figure;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.fabtally.bench.store.Folders;
import org.fabtally.bench.store.Loopback;
import org.fabtally.bench.store.Scorecard;
import org.fabtally.model.FabtallyException;

/** An agent in real time, under faults and every kind of client. docs/long-runs.md has the method. */
public final class HourRun {
    private static final int RADIX = 12;
    private static final int HOSTS = RADIX * RADIX * RADIX / 4;
    private static final int SWEEPS_A_SAMPLE = 60;
    private static final int ROUNDS_A_SAMPLE = 2;
    private static final int SAMPLES_AN_OUTAGE = 5;
    private static final int LEAST_RETENTION_MS = 60_000;
    private static final int LETTING_GO_MS = 1000;

    private final Path folder;
    private final int sweepMs;
    private final String token = UUID.randomUUID().toString();
    private final Loopback http = Loopback.onFreePort();
    private long visits;
    private long failures;

    private HourRun(Path folder, int sweepMs) throws IOException {
        this.folder = folder;
        this.sweepMs = sweepMs;
    }

    /** @param arguments how many minutes, and by what factor to hurry them */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        int minutes = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 60;
        int haste = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 1;
        if (minutes < 3 || haste < 1 || haste > 10) {
            System.err.println("Give at least 3 minutes, and a haste from 1 to 10.");
            System.exit(2);
        }
        Path folder = Folders.work().resolve("hour").toAbsolutePath();
        Folders.delete(folder);
        System.exit(new HourRun(Files.createDirectories(folder), 1000 / haste).run(minutes));
    }

    private int run(int minutes) throws IOException, InterruptedException {
        Samples samples = new Samples(folder.resolve("samples.csv"));
        Scorecard card = Samples.scorecard();
        try (Receivers receivers = new Receivers()) {
            Process agent = AgentJvm.start(
                    folder.resolve("agent.log"),
                    TroubledAgent.class,
                    writeSettings(receivers).toString(),
                    "fat-tree:" + RADIX,
                    Integer.toString(SWEEPS_A_SAMPLE * sweepMs));
            try {
                load(agent, receivers, samples, minutes);
                boolean clean = agent.waitFor(2, TimeUnit.MINUTES) && agent.exitValue() == 0;
                samples.judge(card);
                Samples.count(card, "Visits by clients", visits, visits > 0, "some");
                Samples.count(card, "Visits that failed", failures, failures == 0, "none");
                Samples.count(card, "Alert messages taken", receivers.alerts.get(), receivers.alerts.get() > 0, "some");
                Samples.count(card, "Remote writes taken", receivers.writes.get(), receivers.writes.get() > 0, "some");
                Samples.count(
                        card, "Deliveries refused", receivers.refusals.get(), receivers.refusals.get() > 0, "some");
                Samples.count(card, "Unclean stops", clean ? 0 : 1, clean, "none");
            } finally {
                agent.destroyForcibly();
            }
        }
        return card.print(figure(
                "%,d sweeps' time of %,d ports, %d ms apart. The samples and the log are in %s.",
                minutes * SWEEPS_A_SAMPLE, 6 * HOSTS, sweepMs, folder));
    }

    private void load(Process agent, Receivers receivers, Samples samples, int minutes)
            throws IOException, InterruptedException {
        try (BufferedReader answers = agent.inputReader();
                Writer questions = agent.outputWriter();
                Clients clients = new Clients(http.port(), folder.resolve("data"), token)) {
            nextLine(answers);
            while (clients.overSocket("sweeps?format=csv").text().lines().count() < 10) {
                Thread.sleep(Loopback.POLL_MS);
            }
            Workload workload = new Workload(clients, folder.resolve("backup"), HOSTS, sweepMs);
            long dueNanos = System.nanoTime();
            for (int minute = 1; minute <= minutes; minute++) {
                receivers.setOutOfOrder(minute % SAMPLES_AN_OUTAGE == 2);
                for (int round = 0; round < ROUNDS_A_SAMPLE; round++) {
                    List<Workload.Step> steps = workload.round();
                    for (Workload.Step step : steps) {
                        visit(step, minute);
                        dueNanos += TimeUnit.MILLISECONDS.toNanos((long) SWEEPS_A_SAMPLE * sweepMs)
                                / ROUNDS_A_SAMPLE
                                / steps.size();
                        TimeUnit.NANOSECONDS.sleep(dueNanos - System.nanoTime());
                    }
                }
                // What an open export holds is not what the agent keeps, and would hide it.
                clients.hangUp();
                Thread.sleep(LETTING_GO_MS);
                questions.write(minute + "\n");
                questions.flush();
                samples.add(Sample.parse(nextLine(answers)));
            }
        }
    }

    private void visit(Workload.Step step, int minute) {
        visits++;
        try {
            step.take();
        } catch (IOException | FabtallyException e) {
            failures++;
            System.err.println("Minute " + minute + ": " + e);
        }
    }

    private String nextLine(BufferedReader answers) throws IOException {
        String line = answers.readLine();
        if (line == null) {
            throw new IOException("The agent has ended. See " + folder.resolve("agent.log"));
        }
        return line;
    }

    private Path writeSettings(Receivers receivers) throws IOException {
        Path tokenFile = Files.createFile(
                folder.resolve("token"),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        Files.writeString(tokenFile, token);
        return Files.writeString(folder.resolve("agent.toml"), """
                data = "data"
                listen = "%s"
                token_file = "token"
                interval = "%s"
                clear_counters = true
                [storage]
                raw_retention = "%s"
                minute_retention = "1h"
                hour_retention = "1d"
                disk_cap = "10MiB"
                window_sweeps = 20
                [alerts]
                webhook = "%s/alerts"
                alertmanager = "%<s/alerts"
                interval = "%s"
                clear_after = "%<s"
                spacing = "%<s"
                [remote_write]
                url = "%s/write"
                step = "%s"
                """.formatted(
                        http.address(),
                        sweeps(1),
                        Math.max(LEAST_RETENTION_MS, 240 * sweepMs) + "ms",
                        receivers.url(),
                        sweeps(10),
                        receivers.url(),
                        sweeps(10)));
    }

    private String sweeps(int count) {
        return count * sweepMs + "ms";
    }
}
