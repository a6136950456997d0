package org.fabtally.agent.imports;

/** Which comes first in a date such as 01/02/2026. */
public enum DateOrder {
    DMY,
    MDY
}
