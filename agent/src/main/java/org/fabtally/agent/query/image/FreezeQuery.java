package org.fabtally.agent.query.image;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.output.Rows;
import org.fabtally.agent.query.Coverage;
import org.fabtally.agent.query.Format;
import org.fabtally.agent.query.Listing;
import org.fabtally.agent.query.Output;
import org.fabtally.agent.query.Query;
import org.fabtally.agent.query.Request;
import org.fabtally.agent.query.Subject;
import org.fabtally.agent.text.Durations;
import org.fabtally.agent.text.Spelling;
import org.fabtally.agent.text.Times;
import org.fabtally.agent.text.UsageException;
import org.fabtally.analysis.image.Image;
import org.fabtally.analysis.kept.Freeze;
import org.fabtally.analysis.kept.Freezer;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.history.TimeRange;

/** Freezes an image, or renews, moves or releases a freeze. */
public final class FreezeQuery implements Query {
    private static final int LONGEST_NOTE = 1000;
    private static final long LONGEST_LEASE_DAYS = 36_500;

    /** Lists the freezes, which anyone may ask. */
    public static final class Frozen implements Query {
        @Override
        public Set<String> parameters() {
            return Set.of("format");
        }

        @Override
        public void answer(Request request, Answer answer) throws IOException {
            List<Freeze> freezes = Subject.freezer(request, warning -> {}).list();
            write(request, answer, freezes.isEmpty() ? "No image is frozen." : "Frozen images", freezes);
        }
    }

    @Override
    public Set<String> parameters() {
        return Subject.parametersAnd("renew", "release", "move", "lease", "reason", "format");
    }

    @Override
    public void answer(Request request, Answer answer) throws IOException {
        Output.format(request);
        List<String> actions = Stream.of("renew", "release", "move")
                .filter(request.parameters().names()::contains)
                .toList();
        String action = actions.isEmpty() ? "freeze" : actions.get(0);
        List<String> unwanted = switch (action) {
            case "renew" -> List.of("image", "at", "offset", "from", "to", "reason");
            case "release" -> List.of("image", "at", "offset", "from", "to", "reason", "lease");
            default -> List.of();
        };
        if (actions.size() > 1) {
            throw new UsageException("Give only one of renew, release and --move.");
        }
        if (Subject.names(request, unwanted)) {
            throw new UsageException("A frozen id is all it takes to %s. Leave out --%s."
                    .formatted(
                            action,
                            unwanted.stream()
                                    .filter(request.parameters().names()::contains)
                                    .collect(Collectors.joining(" and --"))));
        }
        Optional<String> note = request.parameters().get("reason");
        if (note.orElse("").length() > LONGEST_NOTE) {
            throw new UsageException("--reason is too long. Use up to %,d characters.".formatted(LONGEST_NOTE));
        }
        OptionalLong lease = lease(request);
        Freezer freezer = Subject.freezer(request, answer::note);
        Freeze freeze = switch (action) {
            case "renew" -> freezer.renew(number(request, action), lease);
            case "release" -> freezer.release(number(request, action));
            case "move" -> freezer.move(number(request, action), image(request), lease, note.orElse(null));
            default -> freezer.freeze(image(request), lease, note.orElse(""));
        };
        String title = switch (action) {
            case "renew" -> "Renewed " + freeze.id() + ".";
            case "release" -> "Released " + freeze.id() + ".";
            default ->
                "Frozen as %s. Give '--image %s' to top, group, counters or image.".formatted(freeze.id(), freeze.id());
        };
        write(request, answer, title, List.of(freeze));
    }

    private static Image image(Request request) {
        Subject subject = Subject.orNewest(request);
        TimeRange range = subject.image().range();
        boolean empty =
                range.lengthMs() == 0 || subject.image().wiring().topology().portCount() == 0;
        if (empty && !subject.image().isOneSweep()) {
            throw new FabtallyException("There is nothing to freeze in this range. " + Coverage.whatIsStored(request));
        }
        return subject.image();
    }

    private static long number(Request request, String action) {
        String id = request.parameters().get(action).orElseThrow();
        return Subject.frozenNumber(id)
                .orElseThrow(() -> new UsageException(
                        "The id to %s cannot be %s. Give a frozen id such as f1; 'fabtally freeze list' shows them."
                                .formatted(action, Spelling.quote(id))));
    }

    private static OptionalLong lease(Request request) {
        String text = request.parameters().get("lease").orElse(null);
        if (text == null || text.equalsIgnoreCase("forever")) {
            return text == null ? OptionalLong.empty() : OptionalLong.of(Freeze.FOR_EVER);
        }
        return OptionalLong.of(Durations.parse(text)
                .filter(lease -> lease.toSeconds() >= 1 && lease.toDays() <= LONGEST_LEASE_DAYS)
                .orElseThrow(() -> new UsageException("--lease cannot be %s. Give a time from 1s to 100y, or forever.%s"
                        .formatted(Spelling.quote(text), Durations.adviceOnMonths(text))))
                .toMillis());
    }

    private static void write(Request request, Answer answer, String title, List<Freeze> freezes) throws IOException {
        boolean table = Output.format(request) == Format.TABLE;
        LongFunction<String> time = ms -> table ? Times.localWithZone(ms, request.zone()) : Times.utc(ms);
        Rows rows = Listing.open(
                request,
                answer,
                title,
                "id",
                ">image",
                "from",
                "to",
                "frozen",
                table ? "lease" : "lease_ms",
                "expires",
                "reason");
        for (Freeze freeze : freezes) {
            boolean ends = freeze.leaseMs() != Freeze.FOR_EVER;
            Object lease = table ? Durations.format(freeze.leaseMs()) : (Object) freeze.leaseMs();
            rows.add(
                    freeze.id(),
                    freeze.sweepId() == 0 ? null : table ? Long.toString(freeze.sweepId()) : (Object) freeze.sweepId(),
                    time.apply(freeze.range().fromMs()),
                    time.apply(freeze.range().toMs()),
                    time.apply(freeze.frozenMs()),
                    ends ? lease : null,
                    ends ? time.apply(freeze.expiresMs()) : null,
                    freeze.note());
        }
        rows.finish();
    }
}
