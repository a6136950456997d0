package org.fabtally.agent.query;

import java.util.List;
import java.util.function.Consumer;
import org.fabtally.agent.check.CableList;
import org.fabtally.agent.check.ThresholdFile;
import org.fabtally.agent.settings.Setting;
import org.fabtally.agent.settings.Settings;
import org.fabtally.analysis.check.CheckSettings;
import org.fabtally.analysis.mark.Mark;
import org.fabtally.analysis.mark.Marks;
import org.fabtally.analysis.wait.DetailBook;

/** Gathers what a check goes by. */
public final class CheckSetup {
    private CheckSetup() {}

    /** With the site's threshold file. */
    public static CheckSettings settings(Request request, Consumer<String> complaint) {
        Source source = request.source();
        return settings(request, source.siteFiles().thresholds(source.settings().get(), complaint));
    }

    public static CheckSettings settings(Request request, ThresholdFile thresholds) {
        Source source = request.source();
        return settings(source.settings().get(), thresholds, new Marks(source.shelf()).all(), source.details());
    }

    public static CheckSettings settings(
            Settings site, ThresholdFile thresholds, List<Mark> marks, DetailBook details) {
        return new CheckSettings(
                thresholds.thresholds(),
                site.share(Setting.CONGESTED_SHARE),
                site.duration(Setting.REBOOT_GRACE),
                site.integer(Setting.WAIT_TICK_BYTES),
                marks,
                details);
    }

    public static ThresholdFile thresholds(Settings site) {
        return site.path(Setting.THRESHOLDS).map(ThresholdFile::read).orElse(ThresholdFile.NONE);
    }

    public static CableList cables(Settings site) {
        return site.path(Setting.CABLES).map(CableList::read).orElse(CableList.NONE);
    }
}
