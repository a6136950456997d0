package org.fabtally.agent.imports;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.zip.ZipException;
import org.fabtally.analysis.check.Words;
import org.fabtally.model.Event;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.history.Recording;
import org.fabtally.storage.BulkLoad;
import org.fabtally.storage.Store;
import org.fabtally.storage.StoreSettings;
import org.jspecify.annotations.Nullable;

/**
 * Loads a history in the CSV form into an empty directory: all of it, or nothing.
 *
 * @param warnings told of what is left out or assumed
 */
public record Import(Path directory, StoreSettings store, ImportSettings settings, Consumer<String> warnings) {
    /** @param stored what the directory now holds */
    public record Result(ImportSummary file, BulkLoad.Summary stored) {}

    /** @param name how messages call the input */
    public Result load(InputStream in, String name) {
        try (StoreFeeder feeder = new StoreFeeder()) {
            feeder.open(() -> Store.load(directory, store));
            ImportSummary file = parse(in, name, settings, warnings, feeder::append);
            feeder.append(new Recording(List.of(), null, List.of(imported(file, name)), Map.of()));
            BulkLoad.Summary stored = feeder.commit();
            stored.warnings().forEach(warnings);
            if (file.range().toMs() > store.clock().millis()) {
                warnings.accept("The last readings lie in the future. Check the file's time zone before collecting"
                        + " into this directory, since stored time never runs backwards.");
            }
            return new Result(file, stored);
        }
    }

    static ImportSummary parse(
            InputStream in, String name, ImportSettings settings, Consumer<String> warnings, Consumer<Recording> each) {
        try {
            return HistoryParser.parse(in, settings, warnings, each);
        } catch (Refusal refusal) {
            throw refused(name, refusal.getMessage(), refusal);
        } catch (EOFException | ZipException e) {
            throw refused(name, "its gzip data is cut short or damaged. Copy the file again.", e);
        } catch (IOException e) {
            throw refused(name, e.getMessage() + ". Check the file and try again.", e);
        }
    }

    private Event imported(ImportSummary file, String name) {
        return Event.general(
                Math.max(file.range().toMs(), store.clock().millis()),
                Event.Kind.HISTORY_IMPORTED,
                "Imported %s of %s from %s."
                        .formatted(Words.count(file.readings(), "reading"), Words.count(file.ports(), "port"), name));
    }

    private static FabtallyException refused(String name, @Nullable String problem, Exception cause) {
        return new FabtallyException("Cannot import %s: %s\nNothing was stored.".formatted(name, problem), cause);
    }
}
