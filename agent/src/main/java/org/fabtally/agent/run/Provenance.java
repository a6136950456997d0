package org.fabtally.agent.run;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.fabtally.model.FabtallyException;

/**
 * Whether a directory's readings are of hardware or invented. A simulation of a saved topology has the real fabric's
 * GUIDs, so nothing else would keep the two histories apart.
 */
enum Provenance {
    HARDWARE,
    SIMULATION;

    private static final String FILE_NAME = "simulated";

    /** A directory that no agent has collected into, such as an import, takes either. */
    void requireFits(Path directory) {
        boolean simulated = Files.exists(directory.resolve(FILE_NAME));
        if (this == HARDWARE && simulated) {
            throw new FabtallyException(("%s holds the history of a simulated fabric, and real readings must not be"
                            + " mixed with it. Remove that directory, or choose another with --fabric or --data.")
                    .formatted(directory));
        }
        if (this == SIMULATION && !simulated && LastPort.guidIn(directory) != 0) {
            throw new FabtallyException(("%s holds the history of a real fabric, and simulated readings must not be"
                            + " mixed with it. Give the simulation a directory of its own, as with --fabric trial.")
                    .formatted(directory));
        }
    }

    /** For hardware, the note of its {@link LastPort} serves. */
    void noteIn(Path directory) {
        Path file = directory.resolve(FILE_NAME);
        if (this == SIMULATION && Files.notExists(file)) {
            try {
                // Empty, so that it fits on a full disk.
                Files.createFile(file);
            } catch (IOException e) {
                throw new FabtallyException(
                        "Cannot create " + file + ". Check the directory's permissions and free space.", e);
            }
        }
    }
}
