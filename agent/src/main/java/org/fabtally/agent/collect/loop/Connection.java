package org.fabtally.agent.collect.loop;

import org.fabtally.agent.collect.discovery.DirectedDiscovery;
import org.fabtally.agent.collect.discovery.Discovery;
import org.fabtally.agent.collect.discovery.FabricMap;
import org.fabtally.agent.collect.discovery.SaDiscovery;
import org.fabtally.agent.collect.request.Dispatcher;
import org.fabtally.agent.collect.request.EventSink;
import org.fabtally.agent.collect.settings.CollectorSettings;
import org.fabtally.model.Topology;

/** What lives and dies with one open channel. After a loss the fabric is discovered afresh. Loop thread only. */
final class Connection {
    final Dispatcher dispatcher;
    final FabricMap map = new FabricMap();

    private final CollectorSettings settings;
    private Discovery discovery;

    Connection(Dispatcher dispatcher, CollectorSettings settings, Topology recorded, EventSink events) {
        this.dispatcher = dispatcher;
        this.settings = settings;
        discovery = settings.discovery() == CollectorSettings.Discovery.SA
                ? new SaDiscovery(dispatcher, map, settings.recheckSmpsPerSweep())
                : new DirectedDiscovery(
                        dispatcher, map, settings.keys(), recorded, settings.recheckSmpsPerSweep(), events);
    }

    Discovery discovery() {
        return discovery;
    }

    void advanceDiscovery() {
        if (settings.discovery() == CollectorSettings.Discovery.AUTO
                && discovery instanceof DirectedDiscovery directed
                && directed.wasRefused()) {
            discovery = new SaDiscovery(dispatcher, map, settings.recheckSmpsPerSweep());
        }
        discovery.advance();
    }
}
