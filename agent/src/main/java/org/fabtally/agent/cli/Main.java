package org.fabtally.agent.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.fabtally.agent.api.ClientGoneException;
import org.fabtally.agent.text.UsageException;
import org.fabtally.model.FabtallyException;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** The {@code fabtally} command. Exit statuses are picocli's: 0 done, 1 failed, 2 wrong usage, unless a command sets its own. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        prepareProcess();
        System.exit(run(Terminal.ofProcess(), args));
    }

    static void prepareProcess() {
        Locale.setDefault(Locale.ROOT);
        // Picocli would load java.sql and more, for types that no option has.
        System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
        System.setProperty("picocli.disable.closures", "true");
    }

    public static int run(Terminal terminal, String... typed) {
        String[] args = withHelpAsOption(typed);
        CommandLine root = parser(args.length == 0 ? "" : args[0]);
        CommandSpec invoked = root.getSubcommands().size() == 1
                ? root.getSubcommands().values().iterator().next().getCommandSpec()
                : root.getCommandSpec();
        try {
            Mistakes.refuseSplitTime(args);
            int status = execute(root.parseArgs(args), terminal);
            terminal.out().flush();
            return status;
        } catch (ClientGoneException e) {
            return 0;
        } catch (ParameterException e) {
            terminal.say("fabtally: " + Mistakes.explain(e));
            return invoked.exitCodeOnInvalidInput();
        } catch (UsageException e) {
            terminal.say("fabtally: " + e.getMessage());
            return invoked.exitCodeOnInvalidInput();
        } catch (FabtallyException e) {
            terminal.say("fabtally: " + e.getMessage());
        } catch (IOException | UncheckedIOException e) {
            terminal.say("fabtally: Reading or writing failed: " + Objects.requireNonNullElse(e.getCause(), e));
        } catch (OutOfMemoryError e) {
            terminal.say("fabtally: Out of memory. Allow more, for example with FABTALLY_JAVA_OPTS=-Xmx4g.");
        } catch (RuntimeException e) {
            terminal.say("fabtally: This is a fault in fabtally itself. Please report it, with these lines:");
            e.printStackTrace(terminal.err());
        }
        return invoked.exitCodeOnExecutionException();
    }

    /** Knows the named command alone, or all of them when there is none by that name. */
    static CommandLine parser(String invoked) {
        CommandSpec spec = CommandSpec.create().name("fabtally");
        spec.usageMessage()
                .width(100)
                .customSynopsis("fabtally COMMAND [OPTIONS]")
                .description(
                        "Reads every port counter of an InfiniBand or Omni-Path fabric, and keeps years of exact history.")
                .optionListHeading("%nOptions:%n")
                .commandListHeading("%nCommands:%n")
                .footer("%nStart with 'fabtally demo'. 'fabtally COMMAND --help' has options and examples.");
        spec.addOption(OptionSpec.builder("-h", "--help")
                .usageHelp(true)
                .description("Show this help.")
                .build());
        spec.addOption(OptionSpec.builder("-V", "--version")
                .versionHelp(true)
                .description("Show the version.")
                .build());
        CommandLine root = new CommandLine(spec);
        boolean known = labels().contains(invoked);
        for (Commands command : Commands.values()) {
            if (!known || command.label().equals(invoked)) {
                root.addSubcommand(command.label(), command.create());
            }
        }
        return root.setExpandAtFiles(false).setSeparator("=");
    }

    static String version() {
        return Objects.requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "unreleased");
    }

    private static int execute(ParseResult parsed, Terminal terminal) throws IOException {
        ParseResult last = parsed;
        while (last.hasSubcommand() && !last.isUsageHelpRequested()) {
            last = last.subcommand();
        }
        CommandLine command = last.commandSpec().commandLine();
        if (parsed.isVersionHelpRequested()) {
            terminal.out().write(("fabtally " + version() + "\n").getBytes(StandardCharsets.UTF_8));
            return 0;
        }
        if (last.isUsageHelpRequested()) {
            terminal.out().write(help(command).getBytes(StandardCharsets.UTF_8));
            return 0;
        }
        if (last.commandSpec().userObject() instanceof Subcommand subcommand) {
            return subcommand.run(terminal);
        }
        terminal.err().print(help(command));
        return last.commandSpec().exitCodeOnInvalidInput();
    }

    private static String help(CommandLine command) {
        return command.setSeparator(" ").getUsageMessage(CommandLine.Help.Ansi.OFF);
    }

    private static List<String> labels() {
        List<String> labels = new ArrayList<>();
        for (Commands command : Commands.values()) {
            labels.add(command.label());
        }
        return labels;
    }

    /** {@code fabtally help top} is {@code fabtally top --help}. */
    private static String[] withHelpAsOption(String[] args) {
        if (args.length == 0 || !args[0].equals("help")) {
            return args;
        }
        List<String> rest = new ArrayList<>(List.of(args).subList(1, args.length));
        rest.add("--help");
        return rest.toArray(String[]::new);
    }
}
