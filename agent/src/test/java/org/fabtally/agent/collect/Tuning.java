package org.fabtally.agent.collect;

import java.time.Duration;
import org.fabtally.agent.collect.settings.CollectorSettings;
import org.fabtally.agent.collect.settings.ManagementKeys;
import org.fabtally.agent.collect.settings.NodeNames;
import org.fabtally.agent.collect.settings.ReadPolicy;

/** Settings that a test changes one at a time. */
final class Tuning {
    private static final CollectorSettings DEFAULTS = CollectorSettings.DEFAULTS;

    Duration interval = DEFAULTS.interval();
    Duration timeout = DEFAULTS.timeout();
    int retries = DEFAULTS.retries();
    int window = DEFAULTS.window();
    int madsPerSecond;
    int recheckSmps = DEFAULTS.recheckSmps();
    boolean clearCounters;
    CollectorSettings.Discovery discovery = DEFAULTS.discovery();
    ManagementKeys keys = ManagementKeys.NONE;
    NodeNames names = NodeNames.NONE;
    ReadPolicy policy = ReadPolicy.EVERYTHING;

    CollectorSettings settings() {
        return new CollectorSettings(
                interval,
                timeout,
                retries,
                window,
                DEFAULTS.nodeWindow(),
                DEFAULTS.smpWindow(),
                madsPerSecond,
                recheckSmps,
                clearCounters,
                discovery,
                keys,
                names,
                policy);
    }
}
