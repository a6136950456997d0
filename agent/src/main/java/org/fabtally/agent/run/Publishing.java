package org.fabtally.agent.run;

import java.util.Objects;
import java.util.Optional;
import org.fabtally.agent.collect.election.Role;
import org.fabtally.agent.collect.tally.HardwareValues;
import org.fabtally.agent.http.HttpServer;
import org.fabtally.agent.http.Mount;
import org.fabtally.agent.metrics.AlertSeries;
import org.fabtally.agent.metrics.Exposition;
import org.fabtally.agent.metrics.Filter;
import org.fabtally.agent.metrics.Live;
import org.fabtally.agent.metrics.Sink;
import org.fabtally.agent.query.Source;
import org.fabtally.agent.remotewrite.RemoteWriter;
import org.fabtally.agent.remotewrite.WriteSettings;
import org.fabtally.agent.settings.Settings;
import org.fabtally.storage.StoreStatus;

/** A running agent as Prometheus sees it: {@code /metrics} and remote write. */
final class Publishing implements AutoCloseable {
    private final Source source;
    private final Alerting alerting;
    private final Exposition exposition;
    private final Optional<RemoteWriter> writer;
    private volatile Optional<StoreStatus> storage = Optional.empty();

    /** Asks the source's agent nothing until {@link #start}. */
    Publishing(Source source, Alerting alerting) {
        this.alerting = alerting;
        this.source = source;
        exposition = new Exposition(source.history(), source.settings(), this::live, this::writeHealth);
        writer = WriteSettings.of(source.settings().get())
                .map(chosen -> new RemoteWriter(chosen, source.history(), source.shelf(), exposition, ThisHost.name()));
    }

    /** Throws what a start would for these settings. */
    static void check(Settings settings) {
        Filter.of(settings);
        WriteSettings.of(settings);
    }

    void start(HttpServer server) {
        measureStorage();
        server.mount(Mount.at("/metrics", (call, reply) -> exposition.answer(call.parameters(), reply))
                .gzip());
        writer.ifPresent(RemoteWriter::start);
    }

    /** Keeps the result, so that a scrape never waits for the disk. */
    StoreStatus measureStorage() {
        StoreStatus status = source.store().status();
        storage = Optional.of(status);
        return status;
    }

    @Override
    public void close() {
        writer.ifPresent(RemoteWriter::close);
    }

    private Live live() {
        Source.LiveAgent agent = Objects.requireNonNull(source.agent());
        return new Live(
                source.clock().millis(),
                agent.startedMs(),
                agent.groupStatus().filter(group -> group.role() != Role.MASTER).isPresent(),
                agent.collector(),
                agent.hardware().map(HardwareValues::sweep),
                storage,
                agent.details(),
                alerting.findings(),
                agent.logLinesDropped());
    }

    private void writeHealth(Sink sink) {
        AlertSeries.write(alerting.alerts().deliveries(), sink);
        writer.ifPresent(running -> running.writeHealth(sink));
    }
}
