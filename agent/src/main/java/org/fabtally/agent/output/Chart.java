package org.fabtally.agent.output;

import java.util.Arrays;
import java.util.function.DoubleFunction;

/** Bars in a terminal, from zero up. Nothing is interpolated, and anything above zero shows. */
public final class Chart {
    public static final char NO_FLAG = '─';

    /** The columns that the scale takes, left of the bars. */
    public static final int MARGIN = 13;

    private static final String EIGHTHS = " ▁▂▃▄▅▆▇█";
    private static final char GAP = '░';
    private static final char PEAK = '·';

    private final double[] values;
    private final double[] peaks;
    private final char[] flags;

    /** Every column is a gap until it is set. */
    public Chart(int columns) {
        values = new double[columns];
        peaks = new double[columns];
        flags = new char[columns];
        Arrays.fill(flags, GAP);
    }

    /** @param value NaN where the column is no gap, yet has nothing to draw */
    public void set(int column, double value, double peak, char flag) {
        values[column] = value;
        peaks[column] = peak;
        flags[column] = flag;
    }

    /** Draws columns {@code from} up to {@code to}, each {@code barWidth} wide, on the scale of the whole chart. */
    public void draw(Text text, int from, int to, int barWidth, int height, DoubleFunction<String> scale) {
        double top = top(true);
        int rows = top == 0 ? 1 : height;
        for (int row = rows - 1; row >= 0; row--) {
            boolean labelled = top > 0 && (row == rows - 1 || row == rows / 2 - 1);
            StringBuilder line = margin(labelled ? scale.apply(top * (row + 1) / rows) : "", labelled ? '┤' : '│');
            for (int column = from; column < to; column++) {
                line.append(String.valueOf(cell(column, row, rows, top)).repeat(barWidth));
            }
            text.line(line.toString());
        }
        StringBuilder axis = margin("0", '└');
        for (int column = from; column < to; column++) {
            axis.append(String.valueOf(NO_FLAG).repeat(barWidth - 1));
            axis.append(flags[column] == GAP ? NO_FLAG : flags[column]);
        }
        text.line(axis.toString());
    }

    /** The whole chart in one line, on a scale of its own. A flag takes the place of its bar. */
    public String line() {
        double top = top(false);
        StringBuilder line = new StringBuilder();
        for (int column = 0; column < values.length; column++) {
            if (flags[column] != NO_FLAG) {
                line.append(flags[column]);
            } else {
                line.append(values[column] == 0 ? '_' : EIGHTHS.charAt(eighths(values[column], 1, top)));
            }
        }
        return line.toString();
    }

    private char cell(int column, int row, int rows, double top) {
        if (flags[column] == GAP) {
            return GAP;
        }
        int filled = Math.max(0, Math.min(8, eighths(values[column], rows, top) - row * 8));
        boolean peakHere = peaks[column] > 0 && (eighths(peaks[column], rows, top) - 1) / 8 == row;
        return filled == 0 && peakHere ? PEAK : EIGHTHS.charAt(filled);
    }

    private static int eighths(double value, int rows, double top) {
        return value > 0 ? (int) Math.max(1, Math.round(value / top * rows * 8)) : 0;
    }

    private double top(boolean withPeaks) {
        double top = 0;
        for (int column = 0; column < values.length; column++) {
            top = values[column] > top ? values[column] : top;
            top = withPeaks && peaks[column] > top ? peaks[column] : top;
        }
        return top;
    }

    private static StringBuilder margin(String label, char edge) {
        return new StringBuilder(" ".repeat(Math.max(0, MARGIN - 2 - label.length())))
                .append(label)
                .append(' ')
                .append(edge);
    }
}
