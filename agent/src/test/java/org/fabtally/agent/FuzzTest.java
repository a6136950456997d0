package org.fabtally.agent;

import org.fabtally.agent.alert.LedgerFuzz;
import org.fabtally.agent.client.FrameFuzz;
import org.fabtally.agent.collect.FrozenImageFuzz;
import org.fabtally.agent.collect.InfinibandFuzz;
import org.fabtally.agent.collect.OmniPathFuzz;
import org.fabtally.agent.collect.tally.PortNoteFuzz;
import org.fabtally.agent.http.FormFuzz;
import org.fabtally.agent.imports.ImportFuzz;
import org.fabtally.agent.perfmgr.MissingNodesFuzz;
import org.fabtally.agent.remotewrite.CursorFuzz;
import org.fabtally.agent.select.HostListFuzz;
import org.fabtally.agent.select.SelectorFuzz;
import org.fabtally.agent.settings.SettingFuzz;
import org.fabtally.agent.settings.SiteFileFuzz;
import org.fabtally.agent.slurm.SacctFuzz;
import org.fabtally.agent.standby.MessageFuzz;
import org.fabtally.agent.text.TimeFuzz;
import org.fabtally.peers.fuzz.Fuzzer;
import org.junit.jupiter.api.Test;

class FuzzTest {
    @Test
    void whatComesFromFabricsPeersAndTheShelf() throws Exception {
        Fuzzer.run(InfinibandFuzz.class, OmniPathFuzz.class, MessageFuzz.class, FrozenImageFuzz.class);
    }

    @Test
    void smallRecordsRequestsAndAnswers() throws Exception {
        Fuzzer.run(
                MarkFuzz.class,
                DetailBookFuzz.class,
                LedgerFuzz.class,
                PortNoteFuzz.class,
                CursorFuzz.class,
                MissingNodesFuzz.class,
                FormFuzz.class,
                FrameFuzz.class,
                SettingFuzz.class);
    }

    @Test
    void whatUsersWrite() throws Exception {
        Fuzzer.run(
                HostListFuzz.class,
                SelectorFuzz.class,
                TimeFuzz.class,
                TopologyFuzz.class,
                ImportFuzz.class,
                SacctFuzz.class,
                SiteFileFuzz.class);
    }
}
