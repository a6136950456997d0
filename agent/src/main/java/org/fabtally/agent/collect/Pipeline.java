package org.fabtally.agent.collect;

import org.fabtally.agent.collect.detail.DetailDesk;
import org.fabtally.agent.collect.loop.FabricWorker;
import org.fabtally.agent.collect.loop.Mandate;
import org.fabtally.agent.collect.loop.Progress;
import org.fabtally.agent.collect.loop.StoredClock;
import org.fabtally.agent.collect.loop.SweepRunner;
import org.fabtally.agent.collect.loop.TallyFeed;
import org.fabtally.agent.collect.loop.Wakers;
import org.fabtally.agent.collect.plan.Redirections;
import org.fabtally.agent.collect.request.Clock;
import org.fabtally.agent.collect.settings.CollectorSettings;
import org.fabtally.agent.collect.tally.Tally;
import org.fabtally.agent.collect.tally.TallyRing;
import org.fabtally.model.Sweep;
import org.fabtally.model.history.Recorder;

/** The three stages of collecting, joined up but with no threads: loop, tally and journal. */
final class Pipeline {

    final FabricWorker worker;
    final DetailDesk details;

    private final SweepRunner sweeps;
    private final TallyRing ring;
    private final JournalWriter journal;

    Pipeline(Station station, Mandate mandate, int firstTid, boolean logsEvents) {
        CollectorSettings settings = station.settings;
        Recorder recorder = station.recorder;
        Clock clock = station.clock;
        Wakers wakers = station.wakers;
        Progress progress = station.progress;
        Recorder.Resumption resumption = recorder.resumption();
        Sweep last = resumption.lastSweep();
        details = new DetailDesk(station.shelf, resumption);
        journal = new JournalWriter(recorder, details, clock, progress.counts, wakers.journal(), logsEvents);
        Tally tally = new Tally(
                resumption, settings.clearCounters(), settings.policy().clearPercent(), journal, progress.counts);
        ring = new TallyRing(tally, settings.window());
        StoredClock storedClock = new StoredClock(clock, latestTimeMs(resumption));
        Redirections redirections = new Redirections(tally.storedRedirections());
        redirections.forgetAll(portId -> !settings.policy().followsRedirections());
        station.controls.use(redirections);
        TallyFeed feed = new TallyFeed(ring, storedClock, station.controls::names, resumption.topology(), redirections);
        SweepRunner.Run run = new SweepRunner.Run(
                settings.interval(),
                last == null ? 0 : last.info().id(),
                station.sweepsToStore,
                details,
                station.controls,
                mandate);
        sweeps = new SweepRunner(run, clock, storedClock, ring, feed, progress, wakers);
        worker = new FabricWorker(settings, firstTid, clock, sweeps, feed, progress, wakers);
    }

    /** Returns whether there was anything to do. */
    boolean runTally() {
        return ring.drain();
    }

    /** Returns whether there was anything to do. */
    boolean runJournal() {
        return journal.writeNext(sweeps::onSettled);
    }

    private static long latestTimeMs(Recorder.Resumption resumption) {
        Sweep last = resumption.lastSweep();
        long latestMs = last == null ? 0 : last.info().timeMs();
        for (int id = 0; last != null && id < resumption.topology().portCount(); id++) {
            latestMs = Math.max(latestMs, last.readAtMs(id));
        }
        return latestMs;
    }
}
