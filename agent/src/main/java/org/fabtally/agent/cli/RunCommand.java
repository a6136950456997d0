package org.fabtally.agent.cli;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.fabtally.agent.run.Agent;
import org.fabtally.agent.run.StopSignal;
import org.fabtally.agent.settings.Setting;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "run",
        description = {
            "Run the agent: read every port's counters, store them and answer queries.",
            "It only reads the fabric, unless --clear-counters is given. SIGTERM or Ctrl-C ends it cleanly."
        },
        footer = {
            "  fabtally run",
            "  fabtally run --ca mlx5_0 --interval 1s --data /srv/fabtally",
            "  fabtally run --ibsim --sweeps 5 --listen off --data sim",
            "  fabtally run --emulate fat-tree:16 --set emulator.loss=0.01 --fabric trial"
        })
final class RunCommand extends Subcommand {
    @Option(
            names = {"-C", "--ca"},
            paramLabel = "NAME",
            order = 1,
            description = "The local adapter. Default: the one last used, else the only active one.")
    @Nullable
    String ca;

    @Option(
            names = {"-P", "--ca-port"},
            paramLabel = "N",
            order = 2,
            description = "The port on that adapter.")
    @Nullable
    String caPort;

    @Option(
            names = "--pkey-index",
            paramLabel = "N",
            order = 3,
            description = "The management P_Key's index. Default: looked up.")
    @Nullable
    String pkeyIndex;

    @Option(
            names = "--smi-device",
            paramLabel = "NAME",
            order = 4,
            description = "The device for SMPs, if it is another. Default: looked up.")
    @Nullable
    String smiDevice;

    @Option(names = "--ibsim", order = 5, description = "Use ibsim's own socket; honours IBSIM_SOCKNAME and SIM_HOST.")
    @Nullable
    Boolean ibsim;

    @Option(
            names = "--emulate",
            paramLabel = "FABRIC",
            order = 6,
            description = "Use the built-in emulator: fat-tree:RADIX, ibnetdiscover's output or an ibsim file.")
    @Nullable
    String emulate;

    @Option(names = "--clear-counters", order = 22, description = "Clear narrow counters before they fill.")
    @Nullable
    Boolean clearCounters;

    @Option(
            names = "--node-name-map",
            paramLabel = "FILE",
            order = 23,
            description = "Rename nodes, as in infiniband-diags.")
    @Nullable
    String nodeNameMap;

    @Mixin
    AgentOptions agent = new AgentOptions();

    @Mixin
    DirectoryOptions directory = new DirectoryOptions();

    @Override
    protected int run(Terminal terminal) {
        Map<Setting, String> flags = agent.flags();
        AgentOptions.put(flags, Setting.CA, ca);
        AgentOptions.put(flags, Setting.CA_PORT, caPort);
        AgentOptions.put(flags, Setting.PKEY_INDEX, pkeyIndex);
        AgentOptions.put(flags, Setting.SMI_DEVICE, smiDevice);
        AgentOptions.put(flags, Setting.IBSIM, ibsim);
        AgentOptions.put(flags, Setting.EMULATE, emulate);
        AgentOptions.put(flags, Setting.CLEAR_COUNTERS, clearCounters);
        AgentOptions.put(flags, Setting.NODE_NAME_MAP, nodeNameMap);
        CompletableFuture<Object> stop = new CompletableFuture<>();
        Agent ready = new Agent(directory.settings(terminal, flags), agent.sweeps(), stop);
        StopSignal.completes(stop);
        ready.run();
        return 0;
    }
}
