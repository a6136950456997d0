package org.fabtally.agent.collect;

/** Tells each stage that it has something to do. Any thread may call them. */
record Wakers(Runnable loop, Runnable tally, Runnable journal) {}
