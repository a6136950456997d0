package org.fabtally.agent.collect.loop;

/** Tells each stage that it has something to do. Any thread may call them. */
public record Wakers(Runnable loop, Runnable tally, Runnable journal) {}
