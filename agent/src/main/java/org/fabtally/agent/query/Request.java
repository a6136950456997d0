package org.fabtally.agent.query;

import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.api.Parameters;
import org.fabtally.agent.select.Selection;
import org.fabtally.agent.select.Selectors;
import org.fabtally.agent.text.Durations;
import org.fabtally.agent.text.Spelling;
import org.fabtally.agent.text.Times;
import org.fabtally.agent.text.UsageException;
import org.fabtally.model.Counter;
import org.fabtally.model.FabricKind;
import org.fabtally.model.history.History;
import org.fabtally.model.history.TimeRange;

/** One query's parameters, read by the rules that all queries share. A wrong one is a {@link UsageException}. */
public final class Request {
    private static final long HOUR_MS = 3_600_000;
    private static final int UNMATCHED_SHOWN = 5;

    private final Source source;
    private final Parameters parameters;
    private final Answer answer;
    private final ZoneId zone;
    private final long nowMs;

    private enum Flag {
        TRUE,
        FALSE
    }

    public Request(Source source, Parameters parameters, Answer answer) {
        this.source = source;
        this.parameters = parameters;
        this.answer = answer;
        this.zone = parameters.get("zone").map(Request::zoneNamed).orElse(ZoneOffset.UTC);
        this.nowMs = storedNowMs(source);
    }

    /** After the wall clock steps back, the newest readings lie ahead of it, and must still be seen to age. */
    private static long storedNowMs(Source source) {
        long wallMs = source.clock().millis();
        long newestMs = source.history().extent().map(TimeRange::toMs).orElse(0L);
        if (newestMs <= wallMs) {
            return wallMs;
        }
        Source.LiveAgent agent = source.agent();
        return agent == null
                ? newestMs
                : Math.max(newestMs, wallMs + agent.collector().clockAheadMs());
    }

    public Source source() {
        return source;
    }

    public History history() {
        return source.history();
    }

    public Parameters parameters() {
        return parameters;
    }

    /** The client's. */
    public ZoneId zone() {
        return zone;
    }

    /** The client's terminal, in columns. */
    public int width() {
        return (int) number("width", 100, 1, 10_000);
    }

    public long nowMs() {
        return nowMs;
    }

    /** {@code from} and {@code to}; by default the hour up to {@code to}, which by default is now. */
    public TimeRange range() {
        long toMs = to().orElse(nowMs);
        return rangeOf(from().orElse(Math.max(0, toMs - HOUR_MS)), toMs);
    }

    /** {@code from} and {@code to}; by default all that is stored. */
    public TimeRange rangeOrEverything() {
        TimeRange extent = history().extent().orElse(new TimeRange(nowMs, nowMs));
        OptionalLong from = from();
        long toMs = to().orElse(Math.max(extent.toMs(), from.orElse(0)));
        return rangeOf(from.orElse(Math.min(extent.fromMs(), toMs)), toMs);
    }

    /**
     * The part of a range whose readings' increases add up to the range's. A reading at its very start ends the range
     * before, so it is left out, unless it is the oldest or all that is asked for.
     */
    public TimeRange summable(TimeRange range) {
        long oldestMs = history().extent().map(TimeRange::fromMs).orElse(Long.MAX_VALUE);
        return range.fromMs() > oldestMs && range.lengthMs() > 0
                ? new TimeRange(range.fromMs() + 1, range.toMs())
                : range;
    }

    public OptionalLong at() {
        return time("at", Times.Day.START);
    }

    /** {@code step}, or zero. */
    public long stepMs() {
        Optional<String> text = parameters.get("step");
        if (text.isEmpty()) {
            return 0;
        }
        return Durations.parse(text.get())
                .filter(step -> step.isZero() || step.toMillis() > 0)
                .orElseThrow(
                        () -> new UsageException("--step %s is not a length of time. Write it like 10s, 5m, 1h or 1d.%s"
                                .formatted(Spelling.quote(text.get()), Durations.adviceOnMonths(text.get()))))
                .toMillis();
    }

    /** The ports that {@code select} names during a range; by default all. */
    public BitSet ports(TimeRange range) {
        if (parameters.all("select").isEmpty()) {
            return ports(Selectors.in(history().topology(), this::groups));
        }
        return ports(Selectors.over(history(), range, this::groups));
    }

    /** The site's own groups: selectors by name. */
    public Map<String, List<String>> groups() {
        return source.settings().get().groups();
    }

    public BitSet ports(Selectors selectors) {
        Selection selection = selectors.select(parameters.all("select"));
        List<String> unmatched = selection.unmatched();
        if (!unmatched.isEmpty()) {
            answer.note("No port matches %s%s."
                    .formatted(
                            unmatched.stream()
                                    .limit(UNMATCHED_SHOWN)
                                    .map(Spelling::quote)
                                    .collect(Collectors.joining(", ")),
                            unmatched.size() > UNMATCHED_SHOWN
                                    ? " and %,d more".formatted(unmatched.size() - UNMATCHED_SHOWN)
                                    : ""));
        }
        return selection.ports();
    }

    /** The {@link Counter#bit()}s that {@code counter} names. */
    public long counters(long byDefault) {
        List<String> lists = parameters.all("counter");
        return lists.isEmpty() ? byDefault : CounterNames.bitsOfExisting(String.join(",", lists), fabric());
    }

    public FabricKind fabric() {
        return history().topology().fabric();
    }

    /** One of an enum's constants, by its name in any letter case. */
    public <E extends Enum<E>> E choice(String name, E byDefault) {
        return parameters
                .get(name)
                .map(text -> choice("--" + name, text, byDefault.getDeclaringClass()))
                .orElse(byDefault);
    }

    public static <E extends Enum<E>> E choice(String option, String text, Class<E> choices) {
        List<String> labels = Arrays.stream(choices.getEnumConstants())
                .map(choice -> choice.name().toLowerCase(Locale.ROOT))
                .toList();
        int index = labels.indexOf(text.strip().toLowerCase(Locale.ROOT));
        if (index < 0) {
            throw new UsageException("%s cannot be %s. Choose from %s."
                    .formatted(option, Spelling.quote(text), String.join(", ", labels)));
        }
        return choices.getEnumConstants()[index];
    }

    /** Those of an enum's constants that a parameter lists, with commas or by repetition; by default all. */
    public static <E extends Enum<E>> Set<E> choices(Parameters parameters, String name, Class<E> choices) {
        Set<E> chosen = EnumSet.noneOf(choices);
        for (String list : parameters.all(name)) {
            for (String item : list.split(",", -1)) {
                chosen.add(choice("--" + name, item, choices));
            }
        }
        return chosen.isEmpty() ? EnumSet.allOf(choices) : chosen;
    }

    /** False when it is not given. */
    public boolean flag(String name) {
        return choice(name, Flag.FALSE) == Flag.TRUE;
    }

    public long number(String name, long byDefault, long least, long most) {
        Optional<String> text = parameters.get(name);
        if (text.isEmpty()) {
            return byDefault;
        }
        long number = text.get().matches("\\d{1,18}") ? Long.parseLong(text.get()) : -1;
        if (number < least || number > most) {
            throw new UsageException("--%s cannot be %s. Give a whole number from %,d to %,d."
                    .formatted(name, Spelling.quote(text.get()), least, most));
        }
        return number;
    }

    /** Empty when it is not given. */
    public OptionalLong from() {
        return time("from", Times.Day.START);
    }

    /** Empty when it is not given. */
    public OptionalLong to() {
        OptionalLong from = from();
        return from.isPresent() ? toAfter(from.getAsLong()) : time("to", Times.Day.END);
    }

    /** {@code to} as the end of what starts then. Empty when it is not given. */
    public OptionalLong toAfter(long startMs) {
        return parameters
                .get("to")
                .map(text -> OptionalLong.of(Times.parseEnd("--to", text, startMs, zone, nowMs)))
                .orElse(OptionalLong.empty());
    }

    private OptionalLong time(String name, Times.Day day) {
        return parameters
                .get(name)
                .map(text -> OptionalLong.of(Times.parse("--" + name, text, day, zone, nowMs)))
                .orElse(OptionalLong.empty());
    }

    private TimeRange rangeOf(long fromMs, long toMs) {
        if (fromMs > toMs) {
            throw new UsageException("The range runs backwards, from %s to %s. Give a --from that is before --to."
                    .formatted(Times.local(fromMs, zone), Times.localWithZone(toMs, zone)));
        }
        return new TimeRange(fromMs, toMs);
    }

    private static ZoneId zoneNamed(String name) {
        try {
            return ZoneId.of(name);
        } catch (DateTimeException e) {
            throw new UsageException(
                    "There is no time zone " + Spelling.quote(name) + ". Write it like Europe/Paris or +02:00.");
        }
    }
}
