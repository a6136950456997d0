package org.fabtally.analysis.check;

import java.util.Set;
import org.fabtally.model.PortKey;

/** Worth knowing, but no fault. The text may quote node names. */
public record Note(String text, Set<PortKey> concerns) {}
