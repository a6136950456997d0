package org.fabtally.agent.query.upkeep;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.output.Text;
import org.fabtally.agent.output.Units;
import org.fabtally.agent.query.Facts;
import org.fabtally.agent.query.Format;
import org.fabtally.agent.query.Listing;
import org.fabtally.agent.query.Output;
import org.fabtally.agent.query.Query;
import org.fabtally.agent.query.Request;
import org.fabtally.agent.text.Spelling;
import org.fabtally.agent.text.Times;
import org.fabtally.agent.text.UsageException;
import org.fabtally.model.history.TimeRange;
import org.fabtally.storage.Store;
import org.fabtally.storage.files.Meter;

/** Copies the history into another directory of the host that holds it. */
public final class BackupQuery implements Query {
    @Override
    public Set<String> parameters() {
        return Set.of("directory", "retime", "format");
    }

    @Override
    public void answer(Request request, Answer answer) throws IOException {
        Format format = Output.format(request);
        Path target = target(request.parameters().get("directory").orElse(""));
        Store store = request.source().store();
        Meter meter = answer::progress;
        if (request.parameters()
                .get("retime")
                .filter(text -> !text.equals("false"))
                .isPresent()) {
            answer.note(store.backupRetimed(target, request.source().clock().millis(), meter.firstHalf()));
        } else {
            store.backup(target, meter.firstHalf());
        }
        // The figures come from the copy itself, which also proves that it opens.
        try (Store copy = Store.openReadOnly(target)) {
            boolean intact = copy.verify(meter.secondHalf()).isClean();
            if (!intact) {
                answer.exitStatus(1);
                answer.note(
                        "The copy holds damage, so keep your older backups. 'fabtally verify --data %s' lists it, and 'fabtally verify' shows whether the original has it too."
                                .formatted(target));
            }
            long sizeBytes = copy.status().sizeBytes();
            Optional<TimeRange> extent = copy.extent();
            String from = extent.map(range -> Times.utc(range.fromMs())).orElse(null);
            String to = extent.map(range -> Times.utc(range.toMs())).orElse(null);
            if (format != Format.TABLE) {
                Listing.write(
                        new Facts()
                                .put("directory", target.toString())
                                .put("size_bytes", sizeBytes)
                                .put("from", from)
                                .put("to", to)
                                .put("intact", intact),
                        format,
                        answer);
                return;
            }
            Text text = Output.text(answer);
            text.line("Copied %s to %s, and read it back: %s."
                    .formatted(Units.scaled((double) sizeBytes, "B"), target, intact ? "no damage" : "DAMAGE FOUND"));
            text.line(extent.map(range -> "It holds readings from %s to %s."
                            .formatted(
                                    Times.local(range.fromMs(), request.zone()),
                                    Times.localWithZone(range.toMs(), request.zone())))
                    .orElse("It holds no sweep yet."));
        }
    }

    /** An agent does not share its client's working directory. */
    private static Path target(String text) {
        if (!text.startsWith("/") || text.indexOf('\0') >= 0) {
            throw new UsageException(
                    "The backup's directory cannot be %s. Give its full path.".formatted(Spelling.quote(text)));
        }
        return Path.of(text);
    }
}
