package org.fabtally.agent.query.top;

import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.output.Text;
import org.fabtally.agent.query.Format;
import org.fabtally.agent.query.Lanes;
import org.fabtally.agent.query.Measures;
import org.fabtally.agent.query.Output;
import org.fabtally.agent.query.Query;
import org.fabtally.agent.query.Request;
import org.fabtally.agent.query.Subject;
import org.fabtally.agent.text.UsageException;
import org.fabtally.analysis.check.Words;
import org.fabtally.analysis.image.PortStatus;
import org.fabtally.analysis.rank.Condition;
import org.fabtally.analysis.rank.Focus;
import org.fabtally.analysis.rank.Ranking;
import org.fabtally.analysis.score.Activity;
import org.fabtally.analysis.score.CounterSum;
import org.fabtally.analysis.score.Level;
import org.fabtally.analysis.score.Measure;
import org.fabtally.analysis.score.Scorer;
import org.fabtally.analysis.score.Traffic;
import org.fabtally.analysis.wait.WaitTicks;
import org.fabtally.model.Counter;
import org.fabtally.model.history.Totals;
import org.jspecify.annotations.Nullable;

/** Links ranked by a counter, a category or their traffic, or listed by their status. */
public final class TopQuery implements Query {
    /** What {@code by} takes besides measures. */
    public static final List<String> SELECTORS =
            List.of("utilization_high", "utilization_low", "unexpected_clear", "no_response", "skipped");

    private static final int MOST_LINKS = 1_000_000;

    private enum Order {
        HIGHEST,
        LOWEST
    }

    @Override
    public Set<String> parameters() {
        return Subject.parametersAnd("by", "order", "where", "start", "limit", "select", "vl", "vf", "format");
    }

    @Override
    public void answer(Request request, Answer answer) throws IOException {
        Focus focus = focus(request);
        Format format = Output.format(request);
        Subject subject = Subject.orLastHour(request);
        List<Measure> measures = Stream.concat(Stream.of(focus.measure()), focus.condition().measures().stream())
                .toList();
        measures.forEach(measure -> requireSource(measure, subject));
        boolean waits = measures.stream()
                .anyMatch(one -> !(one instanceof CounterSum) && (one.counters() & Counter.TRANSMIT_WAIT.bit()) != 0);
        Ranking ranking = Ranking.of(
                subject.image(),
                subject.ports(),
                focus,
                waits ? request.source().waitTicks() : WaitTicks.UNKNOWN);
        noteFullCounters(subject, focus.condition(), answer);
        TopView view = new TopView(ranking, focus);
        if (format == Format.TABLE) {
            Text text = Output.text(answer);
            text.line(title(request, focus) + ", " + subject.describe());
            view.table(text);
            if (ranking.rows().isEmpty()) {
                text.line(whyEmpty(subject, focus, ranking));
            }
            return;
        }
        answer.header("Fabtally-Matched", Integer.toString(ranking.matched()));
        subject.coverage().announce(request, answer);
        if (ranking.rows().isEmpty()) {
            answer.note(whyEmpty(subject, focus, ranking));
        }
        if (format == Format.JSON) {
            view.json(Output.json(answer), subject);
        } else {
            view.csv(answer);
        }
    }

    private static void requireSource(Measure measure, Subject subject) {
        int needed = measure instanceof Scorer scorer ? scorer.vlsNeeded() : 0;
        if (subject.lanes() == null) {
            Lanes.requireRecorded(needed, subject.image().vls());
        } else if (needed != 0
                || (measure.counters() & ~subject.request().fabric().vlCounterBits()) != 0) {
            throw new UsageException(
                    "%s belongs to whole ports. Leave out --vl and --vf; the selector group:vf/NAME keeps a virtual fabric's ports."
                            .formatted(measure.label()));
        }
    }

    /** A counter that is stuck at its ceiling fails a test such as "errors > 0", which must not pass for health. */
    private static void noteFullCounters(Subject subject, Condition condition, Answer answer) {
        long tested =
                condition.measures().stream().mapToLong(Measure::ownCounters).reduce(0, (a, b) -> a | b);
        if (tested == 0) {
            return;
        }
        BitSet ports = subject.ports();
        Totals atEnd = subject.image().totals(ports, tested);
        long full = ports.stream()
                .filter(id -> (atEnd.quality(id).saturated() & tested) != 0)
                .count();
        if (full > 0) {
            answer.note("A counter that the condition tests is full on %s, so it may hold there unseen."
                    .formatted(Words.count(full, "port")));
        }
    }

    private static Focus focus(Request request) {
        Condition condition = Measures.condition(request);
        Optional<String> by = request.parameters().get("by");
        String name = by.map(Measures::fold).orElse("");
        PortStatus status = Stream.of(PortStatus.UNEXPECTED_CLEAR, PortStatus.NO_RESPONSE, PortStatus.SKIPPED)
                .filter(one -> one.label().equals(name))
                .findFirst()
                .orElse(null);
        Measure measure = measure(request, by.orElse(null), status, condition);
        return new Focus(
                measure,
                request.choice(
                                "order",
                                name.equals("utilization_low") || measure.equals(new Level(Counter.LINK_QUALITY))
                                        ? Order.LOWEST
                                        : Order.HIGHEST)
                        == Order.LOWEST,
                condition,
                status,
                (int) request.number("start", 0, 0, MOST_LINKS),
                (int) request.number("limit", 10, 1, MOST_LINKS));
    }

    private static Measure measure(
            Request request, @Nullable String by, @Nullable PortStatus status, Condition condition) {
        if (status != null) {
            return new NoValue(status.label());
        }
        if (by == null) {
            return condition.measures().stream()
                    .findFirst()
                    .orElseGet(() -> Measures.named(Counter.TRANSMIT_DATA_BYTES.label(), request, SELECTORS));
        }
        return SELECTORS.contains(Measures.fold(by)) ? Traffic.UTILIZATION : Measures.named(by, request, SELECTORS);
    }

    private static String title(Request request, Focus focus) {
        String which = focus.status() != null
                ? "Links with status "
                : focus.lowestFirst() ? "Lowest links by " : "Top links by ";
        return which
                + focus.measure().label()
                + request.parameters()
                        .get("where")
                        .map(text -> " where " + text)
                        .orElse("");
    }

    private static String whyEmpty(Subject subject, Focus focus, Ranking ranking) {
        if (ranking.matched() > 0) {
            return "There are only %,d such links, and --start passes over them all.".formatted(ranking.matched());
        }
        if (focus.status() != null) {
            return subject.image().lastSweep().isEmpty()
                            || subject.image().range().lengthMs() == 0
                    ? "No sweep is listed in this range."
                    : "No port had that status.";
        }
        if (ranking.portsCompared() == 0) {
            return "No port has two readings of that in this range%s."
                    .formatted(focus.measure().unit() == Measure.Unit.SHARE ? " and a known link rate" : "");
        }
        String verdict = !focus.condition().measures().isEmpty()
                ? "The condition does not hold"
                : focus.measure() instanceof CounterSum ? "It did not rise" : "It is not above zero";
        return ranking.portsCompared() == 1
                ? verdict + " on the one port that was read."
                : "%s on any of the %,d ports that were read.".formatted(verdict, ranking.portsCompared());
    }

    /** What a list by status is ranked by. */
    private record NoValue(String label) implements Measure {
        @Override
        public Unit unit() {
            return Unit.SCORE;
        }

        @Override
        public long ownCounters() {
            return 0;
        }

        @Override
        public long farCounters() {
            return 0;
        }

        @Override
        public double of(Activity activity, int portId) {
            return Double.NaN;
        }
    }
}
