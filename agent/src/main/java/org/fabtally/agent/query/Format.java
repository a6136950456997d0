package org.fabtally.agent.query;

/** The forms that every query's answer can take. */
public enum Format {
    TABLE,
    JSON,
    CSV
}
