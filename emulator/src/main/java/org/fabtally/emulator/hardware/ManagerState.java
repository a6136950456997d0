package org.fabtally.emulator.hardware;

/** Where the subnet manager runs, and how its administrator answers. */
public final class ManagerState {
    public final ServiceRegistry services = new ServiceRegistry();
    public Endpoint home;
    public int sl;
    public boolean cutsTables;
    public boolean guardsPkeyRecords;

    public ManagerState(Endpoint home) {
        this.home = home;
    }

    public int lid() {
        home.node.subnet.timeline.now();
        return home.lid;
    }
}
