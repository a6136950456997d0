package org.fabtally.agent.run;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.fabtally.model.Guids;
import org.fabtally.transport.LocalPort;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The local port that a directory last used, by GUID, since device names can change at a reboot. It is only a preference. */
final class LastPort {
    private static final Logger LOG = LoggerFactory.getLogger(LastPort.class);
    private static final String FILE_NAME = "local-port";

    private LastPort() {}

    /** Zero when there is none, or none that can be read. */
    static long guidIn(Path directory) {
        try {
            String line = Files.readString(directory.resolve(FILE_NAME), StandardCharsets.ISO_8859_1);
            return Guids.parse(line.strip().split("\\s", -1)[0]).orElse(0);
        } catch (IOException e) {
            return 0;
        }
    }

    static void remember(Path directory, LocalPort port) {
        if (guidIn(directory) == port.portGuid()) {
            return;
        }
        Path aside = directory.resolve(FILE_NAME + ".new");
        try {
            Files.writeString(
                    aside, "%s %s %d\n".formatted(Guids.format(port.portGuid()), port.device(), port.number()));
            Files.move(aside, directory.resolve(FILE_NAME), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            LOG.warn("Cannot note the local port in {}, so the next start may need --ca: {}", directory, e.toString());
        }
    }
}
