package org.fabtally.bench.jmh;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collection;
import org.junit.jupiter.api.Test;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;

class JmhBenchmarksTest {
    @Test
    void everyBenchmarkRunsOnceAndHasItsRow() throws Exception {
        // JMH's lock is for the whole machine, and another checkout may hold it.
        System.setProperty("jmh.ignoreLock", "true");
        String[] once = {"-f", "0", "-wi", "0", "-i", "1", "-r", "1ms", "-v", "SILENT"};

        Collection<RunResult> results = new Runner(JmhBenchmarks.options(once).build()).run();

        assertThat(results).allMatch(result -> result.getPrimaryResult().getScore() > 0);
        assertThat(JmhBenchmarks.table(results))
                .contains("`Sweeps.wholePipeline` | port |", "`Mads.", "`Tallies.", "`Storing.", "`Queries.")
                .doesNotContain("NaN")
                .hasLineCount(2 + results.size());
    }
}
