package org.fabtally.agent.output;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.fabtally.model.text.Printable;
import org.jspecify.annotations.Nullable;

/** Aligned columns for a person. The first rows set the widths, so a table of any length streams. */
public final class Table implements Rows {
    private static final int ROWS_MEASURED = 2000;

    private final Text text;
    private final boolean[] toTheRight;
    private final int[] widths;
    private final List<String[]> held = new ArrayList<>();
    private long rows = -1;

    Table(Text text, String... headings) {
        this.text = text;
        this.toTheRight = new boolean[headings.length];
        this.widths = new int[headings.length];
        for (int i = 0; i < headings.length; i++) {
            toTheRight[i] = headings[i].startsWith(">");
        }
        add(Arrays.stream(headings).map(name -> name.replaceFirst("^>", "")).toList());
    }

    @Override
    public void add(List<? extends @Nullable Object> cells) {
        String[] row = new String[widths.length];
        for (int i = 0; i < row.length; i++) {
            row[i] = shown(cells.get(i));
            widths[i] = Math.max(widths[i], columnsOf(row[i]));
        }
        held.add(row);
        if (++rows >= ROWS_MEASURED) {
            finish();
        }
    }

    public boolean isEmpty() {
        return rows == 0;
    }

    /** A table with no rows prints nothing. */
    @Override
    public void finish() {
        if (!isEmpty()) {
            held.forEach(this::print);
            held.clear();
        }
    }

    private void print(String[] row) {
        StringBuilder line = new StringBuilder();
        for (int i = 0; i < row.length; i++) {
            String padding = " ".repeat(widths[i] - columnsOf(row[i]));
            line.append(toTheRight[i] ? padding : row[i])
                    .append(toTheRight[i] ? row[i] : padding)
                    .append("  ");
        }
        text.line(line.toString());
    }

    private static String shown(@Nullable Object cell) {
        if (cell == null) {
            return "-";
        }
        return cell instanceof Number number ? Units.grouped(number) : Printable.of(cell.toString());
    }

    /** East Asian characters and emoji take two columns, combining marks none. */
    private static int columnsOf(String cell) {
        if (Printable.isPlainAscii(cell)) {
            return cell.length();
        }
        int columns = 0;
        for (int i = 0; i < cell.length(); i += Character.charCount(cell.codePointAt(i))) {
            int c = cell.codePointAt(i);
            boolean wide = (c >= 0x2e80 && c <= 0xd7a3) || (c >= 0xff01 && c <= 0xff60) || c >= 0x1f300;
            columns += Character.getType(c) == Character.NON_SPACING_MARK ? 0 : wide ? 2 : 1;
        }
        return columns;
    }
}
