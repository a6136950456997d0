package org.fabtally.agent.cli;

import java.util.Map;
import org.fabtally.agent.settings.Setting;
import org.fabtally.agent.text.UsageException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What {@code run} and {@code demo} share. */
final class AgentOptions {
    @Option(
            names = "--interval",
            paramLabel = "DURATION",
            order = 20,
            description = "How often to sweep. Default: 10s; in the demo, 1s.")
    @Nullable
    String interval;

    @Option(names = "--sweeps", paramLabel = "N", order = 21, description = "Stop after N more stored sweeps.")
    @Nullable
    String sweeps;

    @Option(
            names = "--listen",
            paramLabel = "ADDRESS",
            order = 30,
            description = "Where to serve the page, /metrics and the API, or off. Default: 127.0.0.1:9315.")
    @Nullable
    String listen;

    @Option(
            names = "--token-file",
            paramLabel = "FILE",
            order = 32,
            description = "Tokens that may control the agent over the network, one a line.")
    @Nullable
    String tokenFile;

    @Option(names = "--log-level", paramLabel = "LEVEL", order = 31, description = "error, warn, info, debug or trace.")
    @Nullable
    String logLevel;

    @Mixin
    SetOptions set = new SetOptions();

    /** Zero for no end. */
    long sweeps() {
        if (sweeps != null && !sweeps.matches("0*[1-9]\\d{0,17}")) {
            throw new UsageException("--sweeps must be a whole number, 1 or more.");
        }
        return sweeps == null ? 0 : Long.parseLong(sweeps);
    }

    Map<Setting, String> flags() {
        Map<Setting, String> flags = set.flags();
        put(flags, Setting.INTERVAL, interval);
        put(flags, Setting.LISTEN, listen);
        put(flags, Setting.TOKEN_FILE, tokenFile);
        put(flags, Setting.LOG_LEVEL, logLevel);
        return flags;
    }

    static void put(Map<Setting, String> flags, Setting setting, @Nullable Object value) {
        if (value != null) {
            flags.put(setting, value.toString());
        }
    }
}
