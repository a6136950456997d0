package org.fabtally.agent.alert;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.fabtally.agent.output.Json;
import org.fabtally.analysis.check.End;
import org.fabtally.analysis.check.Severity;
import org.fabtally.model.PortKey;
import org.fabtally.model.memory.MemoryShelf;
import org.fabtally.peers.fuzz.FuzzTarget;
import org.fabtally.peers.fuzz.Input;
import org.slf4j.LoggerFactory;

/**
 * The first byte chooses between injuries to the stored alerts, which are then dropped or read the same, and any text
 * behind a sound checksum. Whatever is loaded can be announced and stored again, and keeps no new alert from a receiver.
 */
public final class LedgerFuzz implements FuzzTarget {
    private static final int INJURIES_MAX = 3;
    private static final String RECEIVER = "hook";

    private final byte[] sound;
    private final List<Entry> soundEntries;

    public LedgerFuzz() {
        ((Logger) LoggerFactory.getLogger(Ledger.class)).setLevel(Level.OFF);
        MemoryShelf shelf = new MemoryShelf();
        Ledger ledger = loaded(shelf);
        ledger.open(alert("a", Severity.WARNING), 1000);
        ledger.change(ledger.open().get(0), alert("a", Severity.CRITICAL), 2000);
        ledger.end(ledger.open().get(0), Entry.State.SILENCED, 3000);
        ledger.open(alert("b", Severity.WARNING), 4000);
        ledger.heard(RECEIVER, 2);
        sound = shelf.get(Ledger.KEY).orElseThrow();
        soundEntries = entriesOf(ledger);
    }

    @Override
    public void accept(byte[] input) throws IOException {
        Input in = new Input(input);
        boolean forged = in.u8() % 2 == 1;
        byte[] record = forged ? packed(in.rest()) : sound;
        for (int left = INJURIES_MAX; !forged && left > 0 && in.hasMore(); left--) {
            record = in.injure(record);
        }
        MemoryShelf shelf = new MemoryShelf();
        shelf.put(Ledger.KEY, record);
        Ledger ledger = loaded(shelf);
        if (!forged) {
            assertThat(entriesOf(ledger)).isIn(List.of(), soundEntries);
        }

        Alert fresh = alert("fresh", Severity.CRITICAL);
        ledger.open(fresh, 5000);
        assertThat(ledger.unheardBy(RECEIVER)).extracting(Change::alert).endsWith(fresh);
        assertThat(ledger.open()).extracting(Entry::alert).contains(fresh);
        for (Change change : ledger.after(0)) {
            assertThat(change.line()).doesNotContainPattern("\\p{Cc}");
            change.writeTo(new Json(OutputStream.nullOutputStream()).object()).finish();
        }

        ledger.save();
        if (record.length > 0 && (record[0] & 0xFF) > sound[0]) {
            assertThat(shelf.get(Ledger.KEY).orElseThrow()).isEqualTo(record);
        } else if (ledger.lastNumber() <= Ledger.NUMBER_MAX) {
            assertThat(entriesOf(loaded(shelf))).containsExactlyInAnyOrderElementsOf(entriesOf(ledger));
        }
    }

    private static Ledger loaded(MemoryShelf shelf) {
        Ledger ledger = new Ledger(shelf);
        ledger.load();
        ledger.receivers(Set.of(RECEIVER));
        return ledger;
    }

    private static List<Entry> entriesOf(Ledger ledger) {
        return ledger.after(Long.MIN_VALUE).stream().map(Change::entry).toList();
    }

    private static Alert alert(String id, Severity severity) {
        List<End> ends = List.of(new End(new PortKey(0xA1, 3), "leaf é"));
        return new Alert(id, "errors", severity, "Bad", "Mend it.", ends, 500, List.of("7"), Map.of("label", "A"));
    }

    private byte[] packed(byte[] text) throws IOException {
        ByteArrayOutputStream record = new ByteArrayOutputStream();
        record.write(sound[0]);
        try (var out = new GZIPOutputStream(record)) {
            out.write(text);
        }
        return record.toByteArray();
    }

    @Override
    public List<byte[]> seeds() throws IOException {
        try (var in = new GZIPInputStream(new ByteArrayInputStream(sound, 1, sound.length - 1))) {
            return List.of(new byte[] {0}, new byte[] {0, 2, 0, 90, 1}, Input.seed(1, in.readAllBytes()));
        }
    }

    @Override
    public int shortRuns() {
        return 300;
    }

    @Override
    public List<String> guides() {
        return List.of("org.fabtally.agent.alert");
    }
}
