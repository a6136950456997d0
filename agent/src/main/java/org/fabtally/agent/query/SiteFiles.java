package org.fabtally.agent.query;

import java.util.function.Consumer;
import org.fabtally.agent.check.CableList;
import org.fabtally.agent.check.ThresholdFile;
import org.fabtally.agent.settings.Settings;
import org.fabtally.model.FabtallyException;
import org.jspecify.annotations.Nullable;

/**
 * The site's threshold file and cable list. They are read each time, so an edit counts at once; one that someone has
 * broken, or is just saving, keeps its last good contents. Any thread.
 */
public final class SiteFiles {
    private static final String KEPT = " Its last good contents are used.";

    private volatile @Nullable ThresholdFile thresholds;
    private volatile @Nullable CableList cables;

    /** With no good contents to fall back on it fails, since other limits would give another verdict. */
    public ThresholdFile thresholds(Settings site, Consumer<String> complaint) {
        try {
            ThresholdFile read = CheckSetup.thresholds(site);
            thresholds = read;
            return read;
        } catch (FabtallyException e) {
            ThresholdFile lastGood = thresholds;
            if (lastGood == null) {
                throw e;
            }
            complaint.accept(e.getMessage() + KEPT);
            return lastGood;
        }
    }

    /** Never fails: a broken list of labels must not hide the findings. */
    public CableList cables(Settings site, Consumer<String> complaint) {
        try {
            CableList read = CheckSetup.cables(site);
            cables = read;
            return read;
        } catch (FabtallyException e) {
            CableList lastGood = cables;
            complaint.accept(e.getMessage() + (lastGood == null ? " Findings are shown without labels." : KEPT));
            return lastGood == null ? CableList.NONE : lastGood;
        }
    }
}
