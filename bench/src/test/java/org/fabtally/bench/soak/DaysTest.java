package org.fabtally.bench.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DaysTest {
    @TempDir
    Path folder;

    @Test
    void daysOfFaultsLeaveTotalsExactAndTheAgentLevel() throws IOException {
        Days days = new Days(new Days.Plan(9, 3, "10m", 1, 1, 2), folder);

        days.live();

        assertThat(days.reckoning.compared()).isGreaterThan(9 * 96 * 22);
        assertThat(days.reckoning.wrong()).isZero();
        assertThat(days.alertChanges()).isGreaterThan(9);
        // Native memory is left to the long forms, as the compiler is still at work here.
        assertThat(new Level[] {Level.HEAP, Level.DESCRIPTORS, Level.THREADS, Level.TABLES, Level.JOURNAL, Level.FILES})
                .allMatch(days.samples::isLevel);
    }

    @Test
    void aSteadyRiseIsNotLevelThoughSettlingAndASpikeAre() throws IOException {
        assertThat(isLevel(minute -> 100 + minute / 3.0)).isFalse();
        assertThat(isLevel(minute -> Math.min(minute, 20) * 10)).isTrue();
        assertThat(isLevel(minute -> minute == 55 ? 500 : 100)).isTrue();
    }

    private boolean isLevel(IntToDoubleFunction descriptors) throws IOException {
        Samples samples = new Samples(folder.resolve("samples.csv"));
        for (int minute = 0; minute < 60; minute++) {
            samples.add(new Sample(Map.of(Level.DESCRIPTORS, descriptors.applyAsDouble(minute))));
        }
        return samples.isLevel(Level.DESCRIPTORS);
    }
}
