package org.fabtally.agent.settings;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.fabtally.agent.ReaderFuzz;
import org.fabtally.agent.api.TokenFile;
import org.fabtally.agent.check.CableList;
import org.fabtally.agent.check.ThresholdFile;
import org.fabtally.peers.Scratch;
import org.fabtally.peers.fuzz.Input;

/** The files that set a site up; the first byte chooses which. No file that one of them names is opened. */
public final class SiteFileFuzz extends ReaderFuzz {
    private record Format(Consumer<Path> reader, String sample) {}

    private static final List<Format> FORMATS = List.of(
            new Format(
                    file -> Settings.withoutForeignFiles(
                            new Site("default", file, Map.of(), file.getParent()), Map.of()),
                    """
                    interval = "1s"
                    window = 64
                    allowed_hosts = ["a", "b"]
                    [log]
                    level = "info"
                    [groups]
                    rack = ["cn[1-4]"]
                    """),
            new Format(OpenSmConf::read, """
                    m_key 0xfedcba
                    perfmgr TRUE
                    perfmgr_sweep_time_s 30 # seconds
                    perfmgr_max_outstanding_queries 500
                    perfmgr_xmit_wait_threshold 0x100
                    transaction_timeout 300
                    node_name_map_name (null)
                    """),
            new Format(file -> OpaFmXml.read(file, ""), """
                    <Config><Common><DeviceGroups><DeviceGroup><Name>A</Name><NodeDesc>e[1-2]:[1-4]</NodeDesc>
                    <NodeGUID>0x11</NodeGUID><Select>TFIs</Select><IncludeGroup>A</IncludeGroup></DeviceGroup></DeviceGroups>
                    <PmPortGroups><PmPortGroup><Name>R</Name><Monitor>A</Monitor><Enable>1</Enable></PmPortGroup></PmPortGroups>
                    <Pm><SweepInterval>20</SweepInterval><Thresholds><Bubble>0x40</Bubble></Thresholds></Pm></Common>
                    <Fm><Shared><Start>1</Start><Name>fm0</Name></Shared></Fm></Config>
                    """),
            new Format(GuidFile::nodeNames, "# names\n0x0002c90300a1b2c0 \"leaf 1\"\n0xa1 spine\n"),
            new Format(GuidFile::managementKeys, "0x0002c90300a1b2c0 0x1234\n"),
            new Format(ThresholdFile::read, "# limits\nSymbolErrorCounter=10\nPortRcvErrors = 1,000\n"),
            new Format(CableList::read, "node,port,peer_node,peer_port,label\nleaf1,1,cn1,1,\"A 7\"\n"),
            new Format(TokenFile::read, "# until March\nfirst-token\n\nsecond-token\n"));

    @Override
    protected void read(byte[] input) throws IOException {
        Input in = new Input(input);
        Format format = in.oneOf(FORMATS);
        try (Scratch scratch = new Scratch()) {
            format.reader.accept(Files.write(scratch.path().resolve("file"), in.rest()));
        }
    }

    @Override
    public List<byte[]> seeds() {
        List<byte[]> seeds = new ArrayList<>();
        FORMATS.forEach(format ->
                seeds.add(Input.seed(seeds.size(), Input.seeds(format.sample).get(0))));
        return seeds;
    }

    @Override
    public List<String> guides() {
        return List.of("org.fabtally.agent.settings", "org.fabtally.agent.check", "org.fabtally.model.text");
    }
}
