package org.fabtally.agent.imports;

import org.fabtally.model.FabtallyException;

/** Why a file cannot be imported. */
final class Refusal extends FabtallyException {
    private static final long serialVersionUID = 1;

    /** @param problem the cause and the remedy */
    Refusal(String problem) {
        super(problem);
    }

    Refusal inRow(long row) {
        return new Refusal("row " + row + ": " + getMessage());
    }

    Refusal inCell(long row, String column) {
        return new Refusal("row " + row + ", column " + column + ": " + getMessage());
    }
}
