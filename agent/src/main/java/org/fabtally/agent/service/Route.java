package org.fabtally.agent.service;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.api.Parameters;
import org.fabtally.agent.perfmgr.PerfmgrControlQuery;
import org.fabtally.agent.perfmgr.PerfmgrQuery;
import org.fabtally.agent.query.Query;
import org.fabtally.agent.query.Request;
import org.fabtally.agent.query.Shortfall;
import org.fabtally.agent.query.Source;
import org.fabtally.agent.query.counters.ClearQuery;
import org.fabtally.agent.query.counters.CountersQuery;
import org.fabtally.agent.query.findings.CheckQuery;
import org.fabtally.agent.query.findings.MarkQuery;
import org.fabtally.agent.query.findings.MarksQuery;
import org.fabtally.agent.query.group.GroupQuery;
import org.fabtally.agent.query.history.ExportQuery;
import org.fabtally.agent.query.history.HistoryQuery;
import org.fabtally.agent.query.history.TimelineQuery;
import org.fabtally.agent.query.image.FreezeQuery;
import org.fabtally.agent.query.image.ImageQuery;
import org.fabtally.agent.query.job.JobQuery;
import org.fabtally.agent.query.status.EventsQuery;
import org.fabtally.agent.query.status.StatusQuery;
import org.fabtally.agent.query.status.SweepsQuery;
import org.fabtally.agent.query.top.MapQuery;
import org.fabtally.agent.query.top.MeasuresQuery;
import org.fabtally.agent.query.top.TopQuery;
import org.fabtally.agent.query.topology.TopologyQuery;
import org.fabtally.agent.query.upkeep.BackupQuery;
import org.fabtally.agent.query.upkeep.VerifyQuery;

/** The query service: every query, by its name under {@code /api/v1}. */
public enum Route {
    CHECK(Access.READ),
    MARKS(Access.READ),
    MARK(Access.WRITE),
    STATUS(Access.READ),
    SWEEPS(Access.READ),
    EVENTS(Access.READ),
    TOPOLOGY(Access.READ),
    COUNTERS(Access.READ),
    HISTORY(Access.READ),
    TOP(Access.READ),
    MAP(Access.READ),
    TIMELINE(Access.READ),
    MEASURES(Access.READ),
    JOB(Access.READ),
    GROUP(Access.READ),
    IMAGE(Access.READ),
    FROZEN(Access.READ),
    FREEZE(Access.WRITE),
    CLEAR(Access.WRITE),
    PERFMGR(Access.READ),
    PERFMGR_CONTROL(Access.WRITE),
    EXPORT(Access.READ),
    BACKUP(Access.CONTROL),
    VERIFY(Access.CONTROL);

    /** Who may ask. */
    public enum Access {
        READ,
        /** Only those who can use the data directory or its socket. */
        CONTROL,
        /** Like {@link #CONTROL}, and it changes the directory, so a stopped one is opened for writing. */
        WRITE
    }

    private final Access access;

    Route(Access access) {
        this.access = access;
    }

    /** A switch, so that a command that asks an agent loads no query. */
    private Query query() {
        return switch (this) {
            case CHECK -> new CheckQuery();
            case MARKS -> new MarksQuery();
            case MARK -> new MarkQuery();
            case STATUS -> new StatusQuery();
            case EVENTS -> new EventsQuery();
            case TOPOLOGY -> new TopologyQuery();
            case COUNTERS -> new CountersQuery();
            case HISTORY -> new HistoryQuery();
            case JOB -> new JobQuery();
            case TOP -> new TopQuery();
            case MAP -> new MapQuery();
            case TIMELINE -> new TimelineQuery();
            case MEASURES -> new MeasuresQuery();
            case GROUP -> new GroupQuery();
            case IMAGE -> new ImageQuery();
            case FROZEN -> new FreezeQuery.Frozen();
            case FREEZE -> new FreezeQuery();
            case CLEAR -> new ClearQuery();
            case PERFMGR -> new PerfmgrQuery();
            case PERFMGR_CONTROL -> new PerfmgrControlQuery();
            case SWEEPS -> new SweepsQuery();
            case EXPORT -> new ExportQuery();
            case BACKUP -> new BackupQuery();
            case VERIFY -> new VerifyQuery();
        };
    }

    public static Optional<Route> named(String name) {
        return Arrays.stream(values())
                .filter(route -> route.label().equals(name))
                .findFirst();
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    public Access access() {
        return access;
    }

    /** All that it takes. */
    public Set<String> parameters() {
        Set<String> known = new TreeSet<>(query().parameters());
        known.addAll(List.of("zone", "width"));
        return known;
    }

    public void answer(Source source, Parameters parameters, Answer answer) throws IOException {
        parameters.requireOnly(parameters(), label());
        Request request = new Request(source, parameters, answer);
        query().answer(request, showsTheHistory() ? new Shortfall(request, answer) : answer);
    }

    /** The rest change something, are about no time, or weigh missing data in their own verdict. */
    private boolean showsTheHistory() {
        return switch (this) {
            case SWEEPS, EVENTS, TOPOLOGY, COUNTERS, HISTORY, TOP, MAP, TIMELINE, GROUP, IMAGE, EXPORT -> true;
            default -> false;
        };
    }
}
