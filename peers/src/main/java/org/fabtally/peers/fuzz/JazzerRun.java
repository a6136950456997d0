package org.fabtally.peers.fuzz;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fabtally.peers.Scratch;

/** One run of Jazzer, in a JVM of its own so that no other test runs instrumented. Paths are the module's. */
final class JazzerRun {
    private static final Path ONCE_FAILED = Path.of("src/test/fuzz");
    private static final Path WORK = Path.of("target/fuzz").toAbsolutePath();
    private static final int INPUT_BYTES_USUAL = 4096;

    /** They look for injections into libraries that no target calls, and take seconds to install. */
    private static final List<String> SANITIZERS = List.of(
            "BigDecimal",
            "ClojureLangHooks",
            "Deserialization",
            "ExpressionLanguageInjection",
            "FilePathTraversal",
            "LdapInjection",
            "NamingContextLookup",
            "OsCommandInjection",
            "ReflectiveCall",
            "RegexInjection",
            "RegexRoadblocks",
            "ScriptEngineInjection",
            "ServerSideRequestForgery",
            "SqlInjection",
            "TemplateInjection",
            "UnsafeSanitizer",
            "XPathInjection",
            "XmlParserSsrfGuidance");

    private final Lot lot;
    private final List<String> java = new ArrayList<>();
    private final List<String> jazzer = new ArrayList<>();

    JazzerRun(Lot lot) {
        this.lot = lot;
    }

    void runShort() throws Exception {
        java.add("-XX:TieredStopAtLevel=1");
        // The time limit is for a hang, and leaves room for a loaded machine.
        jazzer.addAll(List.of("-seed=1", "-timeout=120", "-runs=100000000"));
        run(false);
    }

    /** Carries on from the inputs that earlier long runs have found useful. */
    void runFor(int seconds) throws Exception {
        Path corpus = Files.createDirectories(WORK.resolve(lot.name(0)).resolve("corpus"));
        jazzer.addAll(List.of("-timeout=30", "-max_total_time=" + seconds, "-use_value_profile=1", corpus.toString()));
        run(true);
    }

    private void run(boolean isLong) throws Exception {
        try (Scratch scratch = new Scratch()) {
            Path findings = Files.createDirectory(scratch.path().resolve("findings"));
            addTargets(scratch, isLong);
            ProcessBuilder builder = new ProcessBuilder(command(scratch.path(), findings)).redirectErrorStream(true);
            builder.environment().put("ROCKSDB_SHAREDLIB_DIR", scratch.path().toString());
            Process process = builder.start();
            try {
                String said = listen(process, isLong);
                if (isLong ? process.waitFor() != 0 : !said.contains(JazzerEntry.ALL_PASSED)) {
                    throw new AssertionError(keep(findings) + "\n" + said);
                }
            } finally {
                process.destroyForcibly().waitFor();
            }
        }
    }

    private void addTargets(Scratch scratch, boolean isLong) throws Exception {
        List<String> files = new ArrayList<>();
        List<String> arguments = new ArrayList<>();
        int longest = INPUT_BYTES_USUAL;
        for (int index = 0; index < lot.targets().size(); index++) {
            FuzzTarget target = lot.targets().get(index);
            List<byte[]> inputs = new ArrayList<>(target.seeds());
            for (Path file : filesIn(ONCE_FAILED.resolve(lot.name(index)))) {
                inputs.add(Files.readAllBytes(file));
            }
            for (byte[] input : inputs) {
                byte[] tagged = Lot.tagged(index, input);
                longest = Math.max(longest, tagged.length);
                files.add(Files.write(scratch.path().resolve("seed" + files.size()), tagged)
                        .toString());
            }
            long runs = isLong ? Long.MAX_VALUE : inputs.size() + target.shortRuns();
            arguments.add(target.getClass().getName() + "=" + runs);
        }
        jazzer.add("--target_args=" + String.join(" ", arguments));
        jazzer.add("-max_len=" + longest);
        // A list, since the order of a directory differs between machines and steers the whole run.
        jazzer.add("-seed_inputs=@" + scratch.write("seeds", String.join(",", files)));
    }

    private List<String> command(Path scratch, Path findings) {
        String guides = lot.targets().stream()
                .flatMap(target -> target.guides().stream())
                .distinct()
                .map(name -> name + ".**")
                .collect(Collectors.joining(":"));
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "@" + System.getProperty("fabtally.checkout") + "/config/jvm-access.options",
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-XX:-OmitStackTraceInFastThrow",
                "-Djdk.attach.allowAttachSelf=true",
                "-Djava.io.tmpdir=" + scratch));
        command.addAll(java);
        command.addAll(List.of(
                "-cp",
                System.getProperty("java.class.path"),
                "com.code_intelligence.jazzer.Jazzer",
                "--target_class=" + JazzerEntry.class.getName(),
                "--mutator_framework=false",
                "--instrumentation_includes=" + guides,
                "--instrumentation_excludes=" + JazzerEntry.class.getName() + ":" + Lot.class.getName(),
                "--custom_hook_includes=" + guides,
                SANITIZERS.stream()
                        .map(name -> "com.code_intelligence.jazzer.sanitizers." + name)
                        .collect(Collectors.joining(":", "--disabled_hooks=", "")),
                "--reproducer_path=" + scratch,
                "-artifact_prefix=" + findings + "/",
                "-report_slow_units=1000",
                "-len_control=20",
                "-reload=0"));
        command.addAll(jazzer);
        return command;
    }

    /** Returns what Jazzer said besides its progress. */
    private static String listen(Process process, boolean isLong) throws IOException {
        StringBuilder said = new StringBuilder();
        String progress = "";
        BufferedReader lines = process.inputReader(StandardCharsets.UTF_8);
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            if (line.matches("#\\d+\t.*")) {
                progress = line;
                if (isLong && line.contains("pulse")) {
                    System.err.println(line);
                }
            } else if (line.startsWith(JazzerEntry.COUNTS)) {
                System.err.println(line + progress.replaceFirst(".*?( cov: \\d+ ft: \\d+).*", ";$1"));
                said.append(line).append('\n');
            } else if (!line.startsWith("INFO: ")) {
                said.append(line).append('\n');
            }
        }
        return said.toString();
    }

    private String keep(Path findings) throws IOException {
        for (Path finding : filesIn(findings)) {
            byte[] tagged = Files.readAllBytes(finding);
            int owner = lot.ownerOf(tagged);
            if (owner != Lot.NOBODY) {
                Path folder = Files.createDirectories(WORK.resolve(lot.name(owner)));
                Path kept = Files.write(folder.resolve(finding.getFileName()), Lot.untagged(tagged));
                return "%s fails on %s. Once that is mended, move the file into %s."
                        .formatted(lot.name(owner), kept, ONCE_FAILED.resolve(lot.name(owner)));
            }
        }
        return "Jazzer did not finish.";
    }

    private static List<Path> filesIn(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(folder)) {
            return files.sorted().toList();
        }
    }
}
