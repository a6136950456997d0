package org.fabtally.agent.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fabtally.agent.cli.Main;
import org.fabtally.peers.Chromium;
import org.fabtally.peers.PeerProcess;
import org.fabtally.peers.Peers;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** The page in headless Chromium, on one demo. No test may leave an error in the console. */
class PageTest {
    private static final String HOSTILE = "<script>alert(1)</script><img src=x onerror=alert(2)>";

    @TempDir
    static Path folder;

    private static PeerProcess demo;
    private static Browser browser;
    private static String page;
    private static String hints;

    /** Not before all, so that each test is skipped by its own name. */
    @BeforeEach
    void start() {
        Chromium chromium = Chromium.require();
        if (demo == null) {
            demo = fabtally("demo", "--listen=127.0.0.1:0", "--data=" + folder.resolve("demo"));
            browser = new Browser(chromium, folder);
            hints = demo.out().await("Ctrl-C");
            page = found("Its page is at (\\S+)", hints).group(1);
        }
        if (!page.startsWith(browser.run("return location.origin") + "/")) {
            browser.open(page);
        }
    }

    @AfterEach
    void theConsoleIsClean() {
        if (browser != null) {
            assertThat(browser.complaints()).isEmpty();
        }
    }

    @AfterAll
    static void stop() {
        try (PeerProcess ending = demo;
                Browser closing = browser) {
            demo = null;
            browser = null;
        }
    }

    @Test
    void theOverviewLeadsToTheBadCable() {
        Matcher bad = found("history '?(\\w+):(\\d+)", hints);
        browser.go("#/job");

        browser.click("nav a", "Overview");
        browser.await(".verdict", "problems need attention");
        browser.await("[aria-label='The agent, now']", "Last sweep");
        browser.click(".finding h3 a", bad.group(1) + " port " + bad.group(2) + " ");

        browser.await("h1", bad.group(1) + ":" + bad.group(2) + " ↔ cn");
        browser.awaitDrawn();
        assertThat(browser.texts(".end h2")).hasSize(2);
        assertThat(browser.texts("time-chart h3"))
                .containsExactly("Traffic", "Wait", "Errors", "Traffic", "Wait", "Errors");
        assertThat(browser.texts(".ends > :first-child .legend").get(2)).contains("symbol_error");
        // The counters' own default is one sweep, which would show a handful.
        String counted = found(
                        "symbol_error\\s+([\\d,]+) errors",
                        browser.texts(".facts").get(0))
                .group(1);
        assertThat(Long.parseLong(counted.replace(",", ""))).isGreaterThan(10_000);
        assertThat(browser.run("return location.href")).asString().doesNotContain("token");
    }

    @Test
    void aDragZoomsEveryChartAndTheRangeDownloads() throws IOException {
        browser.go("#/link?select=leaf01:1&from=-8h");

        browser.drag(".u-over", 0.25);

        browser.await(".when", "Past");
        browser.awaitDrawn();
        Matcher range = found("from=([^&]+)&to=([^&]+)", browser.address());
        Instant from = Instant.parse(range.group(1));
        Instant to = Instant.parse(range.group(2));
        assertThat(Duration.between(from, to)).isBetween(Duration.ofMinutes(110), Duration.ofMinutes(130));
        assertThat(from).isCloseTo(Instant.now().minus(Duration.ofHours(4)), within(20, ChronoUnit.MINUTES));

        browser.click("[aria-label='Download as CSV']", "");
        browser.click(".items button", "Every reading");
        browser.until("the download", () -> downloads().length == 1);
        List<String> lines = Files.readAllLines(folder.resolve(downloads()[0]));
        assertThat(lines.get(0)).startsWith("time,guid,port,node,");
        assertThat(lines.subList(1, lines.size()))
                .hasSizeBetween(2 * 110, 2 * 131)
                .allSatisfy(line ->
                        assertThat(Instant.parse(line.split(",", -1)[0])).isBetween(from, to));

        browser.back();
        browser.await(".live[aria-pressed=true]", "Live");
    }

    @Test
    void theTimeControlGoesBackToBeforeTheFaultsAndTheTabsStayThere() {
        browser.go("#/overview");
        Instant from = Instant.now().minus(Duration.ofHours(22)).truncatedTo(ChronoUnit.MINUTES);

        browser.click("[aria-label='Choose a range']", "");
        browser.run("document.querySelector('[name=from]').value = arguments[0]", local(from));
        browser.run("document.querySelector('[name=to]').value = arguments[0]", local(from.plusSeconds(1800)));
        browser.click(".sheet button", "Show");

        browser.await(".verdict", "The fabric is healthy");
        assertThat(browser.address()).contains("from=" + from);
        browser.click("[aria-label=Earlier]", "");
        browser.until(
                "the tabs to follow",
                () -> browser.run("return document.querySelector('nav a').hash")
                        .toString()
                        .endsWith("to=" + from));
        browser.click("nav a", "Events");
        browser.await("h1", "Events");
        assertThat(browser.address()).isEqualTo("#/events?from=" + from.minusSeconds(1800) + "&to=" + from);
    }

    @Test
    void aPastedHostListGetsItsVerdict() {
        Matcher job = found("job '([^']+)' --from (\\S+) --to (\\S+)", hints);
        browser.go("#/job?from=" + job.group(2) + "&to=" + job.group(3));

        browser.type("textarea", job.group(1), Keys.chord(Keys.SHIFT, Keys.ENTER), "ghost7");
        browser.click(".job button", "Report");

        browser.await(".verdict", "The fabric affected this job");
        browser.await(".note", "No adapter matches 1 host: ghost7");
        browser.await("[aria-label=Hosts]", "Straggler");

        assertThat(job.find()).isTrue();
        browser.go("#/job?select=" + job.group(1) + "&from=" + job.group(2) + "&to=" + job.group(3));
        browser.await(".verdict", "No evidence");
    }

    @Test
    void theMapHasTiersAndIsUsableByKeyboard() {
        browser.go("#/map?by=errors&from=2020-01-01T00:00:00Z&to=2100-01-01T00:00:00Z");
        assertThat(browser.texts(".tier:first-child .name"))
                .containsExactly("spine01", "spine02", "spine03", "spine04");
        assertThat(browser.run("return document.querySelectorAll('.cells .level-5').length"))
                .isEqualTo(1L);

        browser.type(".tile[tabindex='0']", Keys.ARROW_RIGHT, Keys.ENTER);

        browser.await(".side h2", "Cables of spine02");
        browser.await(".tile[aria-current]", "spine02");
        browser.awaitDrawn();
        browser.until(
                "its wires",
                () -> browser.run("return document.querySelectorAll('.wires.above path').length")
                        .equals(18L));
        assertThat(browser.texts(".side tbody tr")).hasSize(18);
        browser.press(Keys.ESCAPE);
        browser.until(
                "no switch to be chosen",
                () -> browser.texts(".tile[aria-current]").isEmpty());
    }

    @Test
    void searchTakesAnySelector() {
        String[][] titles = {
            {"leaf01:2", "leaf01:2 ↔ cn002"},
            {"leaf01", "Switch leaf01"},
            {"cn001 mlx5_0", "Host cn001"},
            {"group:Uplinks", "Group Uplinks"},
            {"pkey:0x7fff", "Partition 0x7fff"},
            {"lid:1", "Switch spine01"},
            {"cn[001-003] oss*", "cn[001-003] oss*"}
        };
        browser.go("#/job");
        for (String[] search : titles) {
            browser.press("/");
            browser.press(search[0], Keys.ENTER);
            browser.until(search[1], () -> browser.texts("h1").get(0).startsWith(search[1]));
            browser.awaitDrawn();
            assertThat(browser.texts(".failed")).isEmpty();
        }
        // That search was first tried whole, as one name.
        assertThat(browser.complaints()).singleElement().asString().contains("422");

        // Not live, or it would go on failing into the next test's console.
        browser.go("#/search?select=lief01&from=2020-01-01T00:00:00Z&to=2100-01-01T00:00:00Z");
        browser.await(".failed", "leaf01");
        assertThat(browser.complaints()).isNotEmpty().allMatch(line -> line.contains("422"));
    }

    @Test
    void aRankingHasAColumnOfDetailsOnlyWhenThereAreAny() {
        browser.go("#/rankings?by=integrity&from=-1d");
        assertThat(browser.texts("th:not([hidden])")).contains("Detail");

        browser.go("#/rankings?by=utilization&from=-10m");
        assertThat(browser.texts("th:not([hidden])")).contains("Port").doesNotContain("Detail");
    }

    @Test
    void listsSortAndOfferTheAgentsMeasures() {
        browser.go("#/rankings?by=symbol_error&from=-1d");
        List<String> ranks = browser.texts("td:first-child");
        assertThat(browser.texts("optgroup option")).hasSizeGreaterThan(20);

        browser.click("th button", "At the port");
        browser.click("th button", "At the port");

        assertThat(browser.texts("td:first-child"))
                .containsExactlyInAnyOrderElementsOf(ranks)
                .endsWith("1");
        browser.go("#/groups");
        assertThat(browser.texts("tbody tr")).anyMatch(row -> row.matches("(?s)uplinks/leaf01\\s+8\\s+[\\d.]+%.*"));
        browser.go("#/events?from=-1d");
        browser.click(".chips button", "Link rate changed");
        browser.until("one kind", () -> Set.copyOf(browser.texts("td .badge")).equals(Set.of("Link rate changed")));
    }

    @Test
    void aRebootAndARepairAreDrawn() {
        browser.go("#/events?from=-2h&kind=counter_reset");
        browser.click("td a", "");
        browser.await(".charts .key", "counter reset");
        browser.awaitDrawn();
        assertThat(browser.texts(".charts .key").get(0)).contains("no reading", "link down", "link up");

        // A toast leaves by itself, so it is caught as it comes.
        browser.run("""
                new MutationObserver(() => (window.toasted ??= document.querySelector(".toast")?.textContent || undefined))
                    .observe(document.body, { childList: true, subtree: true });
                """);
        browser.click("button", "Mark repaired");
        browser.type("dialog [name=author]", "ann", Keys.ENTER);

        browser.until(
                "the toast",
                () -> String.valueOf(browser.run("return window.toasted")).contains("fabtally mark undo"));
        browser.await(".charts .key", "marked repaired");
    }

    @Test
    void aRefreshDoesNotSwallowAClick() {
        browser.go("#/job");
        browser.run("""
                const { panel } = await import("/page/ui/panel.js");
                const link = () => Object.assign(document.createElement("a"), { href: "#/groups", id: "slow", text: "go" });
                window.part = panel({ load: async () => null, draw: link });
                await part.refresh({ asked: true });
                document.querySelector(".view").prepend(part.element);
                """);

        browser.clickSlowly("#slow", () -> browser.run("part.refresh({ asked: false })"));

        browser.await("h1", "Groups");
    }

    @Test
    void aGapStaysAHoleAndAFullCounterIsABand() {
        browser.go("#/job");

        Object drawn = browser.run("""
                const { courseOf, columnsOf } = await import("/page/chart/steps.js");
                const { flagPins } = await import("/page/chart/pins.js");
                const at = (seconds) => new Date(seconds * 1000).toISOString();
                const row = (seconds, elapsed, quality) =>
                    ({ time: at(seconds), elapsed_ms: elapsed * 1000, ports: 1, ports_after_gap: +(quality === "gap"), quality });
                const full = "saturated:symbol_error";
                const rows = [row(10, 10, ""), row(60, 50, "gap"), row(70, 10, full), row(80, 10, full)];
                const course = courseOf({ from: at(0), to: at(200), resolution_ms: 0, rows });
                const seconds = ({ fromMs, toMs }) => `${fromMs / 1000}-${toMs / 1000}`;
                return [
                    course.holes.map(seconds).join(" "),
                    flagPins(course, () => true).map((pin) => pin.kind.glyph + seconds(pin)).join(" "),
                    columnsOf(course.steps, [() => 1])[1].map((value) => value ?? "_").join(""),
                ];
                """);

        assertThat(drawn).isEqualTo(List.of("10-50 80-200", "S60-80", "11_111111"));
    }

    @Test
    void namesStayTextBehindATokenAndAStoppedAgentIsNoticed() throws IOException {
        Path topology = Files.writeString(folder.resolve("hostile.topo"), """
                Switch 8 "S-0000000000000100" # "%1$s" base port 0 lid 1 lmc 0
                [1] "H-0000000000000200"[1](201) # "<script>" lid 2 4xHDR

                Ca 1 "H-0000000000000200" # "<script>"
                [1](201) "S-0000000000000100"[1] # lid 2 lmc 0 "%1$s" lid 1 4xHDR
                """.formatted(HOSTILE));
        Path token = Files.writeString(folder.resolve("token"), "0123456789abcdef0123456789abcdef\n");
        Path settings = Files.writeString(folder.resolve("hostile.toml"), "read_token_file = \"" + token + "\"\n");
        try (PeerProcess agent = fabtally(
                "run",
                "--emulate=" + topology,
                "--config=" + settings,
                "--data=" + folder.resolve("hostile"),
                "--interval=200ms",
                "--listen=127.0.0.1:0")) {
            int start = agent.err().await("Listening on ").length();
            agent.err().await("Collecting started");
            browser.open(found("http\\S+", agent.err().await("\n", start)).group() + "/#/map");
            browser.await(".gate", "needs a token");
            browser.type(".gate input", "wrong-wrong-wrong-wrong", Keys.ENTER);
            browser.await(".gate", "refused");
            browser.type(".gate input", Files.readString(token).strip(), Keys.ENTER);
            browser.await(".tile", "<script>alert(1)");
            assertThat(browser.complaints()).allMatch(line -> line.contains("401"));

            for (String view : List.of("link?select=0x200:1", "host?select=0x200", "switch?select=0x100", "rankings")) {
                browser.go("#/" + view);
                browser.await(".view", "<script>");
                assertThat(browser.run("return document.querySelectorAll('body script, main img').length"))
                        .isEqualTo(0L);
            }
            // A live year is refreshed only every five minutes.
            browser.go("#/link?select=0x200:1&from=-365d");
            assertThat(browser.run("return document.title")).asString().contains(HOSTILE);
            // A view gives up at its first refusal, so its other ones may come late.
            assertThat(browser.complaints()).allMatch(line -> line.contains("401"));

            // While it stops in good order, it may still refuse a refresh in its own words.
            agent.close();
            browser.await(".notice", "The agent does not answer. What is shown is from");
            assertThat(browser.texts(".end h2")).contains("<script> port 1");
            browser.run("location.hash = '#/rankings'");
            browser.await(".notice", "The agent does not answer. This page keeps trying.");
        } finally {
            browser.open("about:blank");
            browser.complaints();
        }
    }

    private static PeerProcess fabtally(String... words) {
        List<String> command = Peers.java(Main.class, words);
        command.add(1, "-XX:TieredStopAtLevel=1");
        return PeerProcess.start(Peers.command(command));
    }

    private static String[] downloads() {
        return folder.toFile().list((parent, name) -> name.endsWith(".csv"));
    }

    private static String local(Instant time) {
        return time.atZone(ZoneId.of("Asia/Kolkata")).toLocalDateTime().toString();
    }

    private static Matcher found(String pattern, String text) {
        Matcher matcher = Pattern.compile(pattern).matcher(text);
        assertThat(matcher.find()).as("%s in %s", pattern, text).isTrue();
        return matcher;
    }
}
