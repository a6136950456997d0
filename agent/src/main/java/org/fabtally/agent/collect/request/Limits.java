package org.fabtally.agent.collect.request;

/**
 * The bounds that keep fabtally a good guest.
 *
 * @param smpWindow SMPs in flight
 * @param madsPerSecond zero for no cap
 */
public record Limits(long timeoutNanos, int retries, int window, int nodeWindow, int smpWindow, int madsPerSecond) {}
