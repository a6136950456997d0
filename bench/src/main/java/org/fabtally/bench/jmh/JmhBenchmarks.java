package org.fabtally.bench.jmh;

import static org.fabtally.bench.store.Scorecard.figure;

import java.util.Arrays;
import java.util.Collection;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.NoBenchmarksException;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.OptionsBuilder;

/** Runs the JMH benchmarks, and prints a Markdown table of time and allocation. It takes JMH's own arguments. */
public final class JmhBenchmarks {
    private JmhBenchmarks() {}

    public static void main(String[] arguments) throws RunnerException, ClassNotFoundException {
        try {
            System.out.println("\n" + table(new Runner(options(arguments).build()).run()));
        } catch (CommandLineOptionException e) {
            refuse(e.getMessage() + ". Give a pattern, and then any of JMH's options.");
        } catch (NoBenchmarksException e) {
            refuse("No benchmark matches. Try Sweeps, Mads, Tallies, Storing or Queries.");
        }
    }

    static ChainedOptionsBuilder options(String... arguments) throws CommandLineOptionException {
        CommandLineOptions given = new CommandLineOptions(arguments);
        return new OptionsBuilder()
                .parent(given)
                .forks(given.getForkCount().orElse(1))
                .timeUnit(TimeUnit.NANOSECONDS)
                .addProfiler(GCProfiler.class)
                .shouldFailOnError(true);
    }

    /** Medians, because JMH counts the allocations of tearing down in the last iteration. */
    static String table(Collection<RunResult> results) throws ClassNotFoundException {
        StringJoiner lines = new StringJoiner("\n");
        lines.add("| Benchmark | For each | Time | Allocated |").add("|---|---|---:|---:|");
        for (RunResult result : results) {
            String name = result.getParams().getBenchmark();
            double nanos = result.getPrimaryResult().getStatistics().getPercentile(50);
            double bytes = Objects.requireNonNull(result.getSecondaryResults().get("gc.alloc.rate.norm"))
                    .getStatistics()
                    .getPercentile(50);
            lines.add("| `%s` | %s | %s | %s |"
                    .formatted(
                            name.substring(JmhBenchmarks.class.getPackageName().length() + 1),
                            operationOf(name),
                            nanos < 1e5 ? figure("%,.0f ns", nanos) : figure("%,.1f ms", nanos / 1e6),
                            bytes < 1e4 ? figure("%,.1f B", bytes) : figure("%,.0f kB", bytes / 1e3)));
        }
        return lines.toString();
    }

    private static String operationOf(String benchmark) throws ClassNotFoundException {
        int dot = benchmark.lastIndexOf('.');
        return Arrays.stream(Class.forName(benchmark.substring(0, dot)).getMethods())
                .filter(method -> method.getName().equals(benchmark.substring(dot + 1)))
                .map(method -> method.getAnnotation(Per.class).value())
                .findFirst()
                .orElseThrow();
    }

    private static void refuse(String reason) {
        System.err.println("bench/run: " + reason);
        System.exit(2);
    }
}
