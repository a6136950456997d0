package org.fabtally.analysis.mark;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.PortKey;
import org.fabtally.model.history.Shelf;

/** The marks on a shelf. One that is undone stays there, as a record of who said what. Any thread may call. */
public final class Marks {
    private static final String PREFIX = "mark/";

    /** A shelf has no transactions, and only one process writes it. */
    private static final Object WRITING = new Object();

    private final Shelf shelf;

    public Marks(Shelf shelf) {
        this.shelf = shelf;
    }

    /** Oldest first. */
    public List<Mark> all() {
        List<Mark> marks = new ArrayList<>();
        for (String key : shelf.keys(PREFIX)) {
            shelf.get(key).ifPresent(bytes -> marks.add(MarkCodec.decode(key, bytes)));
        }
        return marks;
    }

    public Mark add(
            Mark.Type type,
            List<String> selectors,
            Set<PortKey> ports,
            long timeMs,
            long untilMs,
            String by,
            String reason) {
        synchronized (WRITING) {
            List<String> keys = shelf.keys(PREFIX);
            long id = keys.isEmpty()
                    ? 1
                    : Long.parseLong(keys.get(keys.size() - 1).substring(PREFIX.length())) + 1;
            return put(new Mark(id, type, selectors, ports, timeMs, untilMs, by, reason, Mark.NEVER, ""));
        }
    }

    /** Has a mark lapse early. It still counts for the time before. */
    public Mark end(long id, long timeMs) {
        synchronized (WRITING) {
            Mark mark = standing(id);
            if (mark.type() == Mark.Type.REPAIRED || !mark.holdsAt(timeMs)) {
                String state = mark.type() == Mark.Type.REPAIRED
                        ? "is a repair, which has no end"
                        : timeMs < mark.timeMs() ? "has not begun" : "has already ended";
                throw new FabtallyException(
                        "Mark %d %s. 'fabtally mark undo %d' takes it back altogether.".formatted(id, state, id));
            }
            return put(mark.ended(timeMs));
        }
    }

    public Mark undo(long id, long timeMs, String by) {
        synchronized (WRITING) {
            return put(standing(id).undone(timeMs, by));
        }
    }

    private Mark standing(long id) {
        Mark mark = shelf.get(keyOf(id))
                .map(bytes -> MarkCodec.decode(keyOf(id), bytes))
                .orElseThrow(() -> new FabtallyException(
                        "There is no mark " + id + ". 'fabtally mark list' shows their numbers."));
        if (mark.isUndone()) {
            throw new FabtallyException("Mark " + id + " is already undone, so nothing has changed.");
        }
        return mark;
    }

    private Mark put(Mark mark) {
        shelf.put(keyOf(mark.id()), MarkCodec.encode(mark));
        return mark;
    }

    static String keyOf(long id) {
        return String.format(Locale.ROOT, "%s%012d", PREFIX, id);
    }
}
