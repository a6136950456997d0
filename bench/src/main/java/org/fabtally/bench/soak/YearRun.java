package org.fabtally.bench.soak;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.fabtally.agent.logging.Logging;
import org.fabtally.bench.store.Folders;
import org.fabtally.bench.store.Scorecard;

/** A year of daily faults in virtual time. docs/long-runs.md has the method. */
public final class YearRun {
    private static final Days.Plan YEAR = new Days.Plan(365, 10, "54s", 2, 14, 60);

    private YearRun() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Path folder = Folders.work().resolve("year").toAbsolutePath();
        Folders.delete(folder);
        Process year =
                AgentJvm.start(Files.createDirectories(folder).resolve("agent.log"), Inside.class, folder.toString());
        Runtime.getRuntime().addShutdownHook(new Thread(year::destroy));
        year.getInputStream().transferTo(System.out);
        System.out.println("\nThe samples and the log are in " + folder + ".");
        System.exit(year.waitFor());
    }

    /** What runs under the agent's JVM options. */
    public static final class Inside {
        private Inside() {}

        public static void main(String[] arguments) throws IOException {
            Scorecard card = Samples.scorecard();
            try (Logging unused = Logging.start(Optional.empty(), Optional.empty())) {
                Days days = new Days(YEAR, Path.of(arguments[0]));
                days.live();
                days.judge(card);
            }
            System.exit(card.print(YEAR.days() + " days, with a sweep every " + YEAR.interval() + "."));
        }
    }
}
