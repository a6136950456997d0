package org.fabtally.storage.inspect;

import java.util.ArrayList;
import java.util.List;
import org.fabtally.model.history.TimeRange;
import org.fabtally.storage.VerifyReport;
import org.fabtally.storage.VerifyReport.Damage;
import org.fabtally.storage.codec.ChunkDecoder;
import org.fabtally.storage.codec.DamageException;
import org.fabtally.storage.codec.GroupState;
import org.fabtally.storage.codec.Row;
import org.fabtally.storage.codec.Wanted;
import org.fabtally.storage.files.Meter;
import org.fabtally.storage.query.Holdings;
import org.fabtally.storage.query.View;
import org.fabtally.storage.window.Span;
import org.fabtally.storage.window.Window;
import org.jspecify.annotations.Nullable;

/** Reads every record, which checks its checksum, and steps through every row. */
public final class Verifier {
    private final Holdings holdings;
    private final List<Damage> damage = new ArrayList<>();
    private final Row row = new Row();
    private @Nullable DamageException fault;
    private long bytesRead;
    private int windows;

    public Verifier(Holdings holdings, List<Damage> foundAtOpening) {
        this.holdings = holdings;
        damage.addAll(foundAtOpening);
    }

    public VerifyReport run(Meter meter) {
        holdings.archive().verifyCatalogue().forEach(cause -> damage.add(new Damage("catalogue", null, 0, cause)));
        try (View view = holdings.view()) {
            List<Span> spans = view.contents().index().all();
            long bytes = spans.stream().mapToLong(Span::bytes).sum();
            for (Span span : spans) {
                meter.show(bytesRead, bytes);
                check(span.tier().label(), view.window(span), view);
            }
            view.journal().forEach(window -> check("journal", window, view));
        }
        return new VerifyReport(bytesRead, windows, List.copyOf(damage));
    }

    private void check(String part, Window window, View view) {
        Span span = window.span();
        int portCount = view.contents().present().topology().portCount();
        int portsLost = 0;
        fault = null;
        for (int group = 0; group < span.groups(); group++) {
            int asked = group;
            if (!survives(() -> stepThrough(window, asked))) {
                portsLost += Math.max(0, Math.min(GroupState.PORTS, portCount - group * GroupState.PORTS));
            }
        }
        survives(window::sweeps);
        survives(window::flags);
        windows++;
        bytesRead += span.bytes();
        DamageException found = fault;
        if (found != null && !view.hasExpired(span)) {
            TimeRange range = new TimeRange(span.firstMs(), span.lastMs());
            damage.add(new Damage(part, range, portsLost, String.valueOf(found.getMessage())));
            holdings.found(span, found);
        }
    }

    private void stepThrough(Window window, int group) {
        long[] timesMs = window.timesMs();
        ChunkDecoder decoder = window.decoder(group, timesMs.length, Wanted.FLAGS, row);
        for (long timeMs : timesMs) {
            decoder.next(timeMs, row);
        }
    }

    private boolean survives(Runnable reading) {
        try {
            reading.run();
            return true;
        } catch (DamageException e) {
            fault = e;
            return false;
        }
    }
}
