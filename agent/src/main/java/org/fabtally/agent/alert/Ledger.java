package org.fabtally.agent.alert;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.fabtally.agent.output.Json;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.history.Shelf;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The alerts, at most one for each cable or node, and how far each receiver has heard of them. It is kept on the shelf,
 * so a restart neither repeats nor loses any. Any thread.
 */
final class Ledger {
    static final String KEY = "alerts";

    /** No agent counts this far, so a stored number beyond it is damage. */
    static final long NUMBER_MAX = Long.MAX_VALUE / 2;

    private static final int FORMAT = 1;
    private static final long ENDED_KEPT_MS = Duration.ofHours(1).toMillis();
    private static final long UNHEARD_KEPT_MS = Duration.ofDays(7).toMillis();
    private static final Logger LOG = LoggerFactory.getLogger(Ledger.class);

    private final Shelf shelf;
    private final Map<String, Entry> entries = new HashMap<>();
    private final Map<String, Cursor> cursors = new HashMap<>();
    private long lastNumber;
    private boolean unsaved;
    private boolean mayWrite;
    private boolean complained;

    /** @param joined what had ended by this number is no news to the receiver */
    private record Cursor(long heard, long joined) {}

    Ledger(Shelf shelf) {
        this.shelf = shelf;
    }

    /** Replaces what is here with what is on the shelf, and may write there from now on. */
    synchronized void load() {
        entries.clear();
        cursors.clear();
        unsaved = false;
        mayWrite = true;
        try {
            byte[] stored = shelf.get(KEY).orElse(null);
            if (stored != null) {
                take(stored);
            }
        } catch (IOException | RuntimeException e) {
            entries.clear();
            cursors.clear();
            LOG.warn("The stored alerts are damaged, so the open ones are announced again: {}", e.toString());
        }
    }

    /** From its return, the shelf is left alone until the next {@link #load}. */
    synchronized void release() {
        mayWrite = false;
    }

    synchronized List<Entry> open() {
        return entries.values().stream()
                .filter(Entry::isOpen)
                .sorted(Comparator.comparing(Entry::alert, Alert.WORST_FIRST).thenComparingLong(Entry::number))
                .toList();
    }

    synchronized long lastNumber() {
        return lastNumber;
    }

    synchronized void open(Alert alert, long nowMs) {
        put(Entry.opened(alert, ++lastNumber, nowMs));
    }

    synchronized void change(Entry entry, Alert newer, long nowMs) {
        put(entry.changed(newer, ++lastNumber, nowMs));
    }

    synchronized void end(Entry entry, Entry.State how, long nowMs) {
        put(entry.ended(how, ++lastNumber, nowMs));
    }

    /** No news, and not worth a write. */
    synchronized void reword(Entry entry, Alert newer) {
        entries.put(newer.id(), entry.reworded(newer));
    }

    /** Oldest first. */
    synchronized List<Change> after(long number) {
        return entries.values().stream()
                .filter(entry -> entry.number() > number)
                .sorted(Comparator.comparingLong(Entry::number))
                .map(entry -> new Change(entry, number))
                .toList();
    }

    /** Oldest first. A receiver that is new hears of all that is open. */
    synchronized List<Change> unheardBy(String receiver) {
        Cursor cursor = cursors.get(receiver);
        if (cursor == null || cursor.heard >= lastNumber) {
            return List.of();
        }
        return after(cursor.heard).stream()
                .filter(change -> change.entry().isOpen() || change.number() > cursor.joined)
                .toList();
    }

    synchronized void heard(String receiver, long number) {
        cursors.computeIfPresent(receiver, (key, cursor) -> new Cursor(Math.max(cursor.heard, number), cursor.joined));
        unsaved = true;
        save();
    }

    synchronized void receivers(Set<String> keys) {
        cursors.keySet().retainAll(keys);
        keys.forEach(key -> cursors.putIfAbsent(key, new Cursor(0, lastNumber)));
    }

    synchronized void forgetEnded(long nowMs) {
        long heardByAll = cursors.values().stream()
                .mapToLong(cursor -> Math.max(cursor.heard, cursor.joined))
                .min()
                .orElse(lastNumber);
        unsaved |= entries.values()
                .removeIf(entry -> !entry.isOpen()
                        && nowMs - entry.changedMs()
                                > (entry.number() <= heardByAll ? ENDED_KEPT_MS : UNHEARD_KEPT_MS));
    }

    /** A full disk must not stop the alerts, so a failure only leaves this for the next time. */
    synchronized void save() {
        if (!unsaved || !mayWrite) {
            return;
        }
        try {
            shelf.put(KEY, encoded());
            unsaved = false;
            complained = false;
        } catch (FabtallyException | IOException e) {
            if (!complained) {
                LOG.warn("The alerts cannot be stored, so a restart may repeat some: {}", e.getMessage());
            }
            complained = true;
        }
    }

    private void put(Entry entry) {
        entries.put(entry.alert().id(), entry);
        unsaved = true;
    }

    private byte[] encoded() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.write(FORMAT);
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            Json json = new Json(out).object().field("last_number", lastNumber).object("receivers");
            for (Map.Entry<String, Cursor> receiver : cursors.entrySet()) {
                Cursor cursor = receiver.getValue();
                json.object(receiver.getKey())
                        .field("heard", cursor.heard)
                        .field("joined", cursor.joined)
                        .end();
            }
            json.end().array("entries");
            for (Entry entry : entries.values()) {
                entry.store(json);
            }
            json.finish();
        }
        return bytes.toByteArray();
    }

    private void take(byte[] stored) throws IOException {
        if ((stored[0] & 0xff) > FORMAT) {
            mayWrite = false;
            LOG.warn(
                    "A newer fabtally stored the alerts. They are left as they are, so each restart repeats the open ones.");
            return;
        }
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(stored, 1, stored.length - 1))) {
            JsonNode json = new ObjectMapper()
                    .disable(JsonParser.Feature.AUTO_CLOSE_SOURCE)
                    .readTree(in);
            // The checksum is only tested at the stream's end, and the parser stops short of that.
            in.transferTo(OutputStream.nullOutputStream());
            long last = number(json.required("last_number").asLong(), NUMBER_MAX);
            for (Map.Entry<String, JsonNode> receiver :
                    json.required("receivers").properties()) {
                JsonNode cursor = receiver.getValue();
                cursors.put(
                        receiver.getKey(),
                        new Cursor(
                                number(cursor.required("heard").asLong(), last),
                                number(cursor.required("joined").asLong(), last)));
            }
            for (JsonNode item : json.required("entries")) {
                Entry entry = Entry.stored(item);
                number(entry.openedNumber(), number(entry.number(), last));
                entries.put(entry.alert().id(), entry);
            }
            lastNumber = Math.max(lastNumber, last);
        }
    }

    /** A receiver that had heard of more than has happened would miss the next alerts. */
    private static long number(long number, long most) throws IOException {
        if (number < 0 || number > most) {
            throw new IOException("change " + number + " is not among 0 to " + most);
        }
        return number;
    }
}
