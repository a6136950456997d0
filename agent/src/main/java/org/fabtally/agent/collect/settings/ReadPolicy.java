package org.fabtally.agent.collect.settings;

/**
 * What a site keeps the sweeps from doing, for devices that take it badly.
 *
 * @param readsAdapters whether the ports of adapters are read, besides those of switches and routers
 * @param asksCapabilities whether a node that is new or has restarted is asked which counters it has. If not, it is
 *     read for those that every port has
 * @param vls the virtual lanes whose counters are read too, where the fabric has such
 * @param clearPercent how full a narrow counter must be before it may be cleared
 */
public record ReadPolicy(
        boolean followsRedirections, boolean readsAdapters, boolean asksCapabilities, int vls, int clearPercent) {
    public static final ReadPolicy EVERYTHING = new ReadPolicy(true, true, true, 0, 75);
}
