package io.sluice.engine.routing;

import io.sluice.congestion.state.Snapshot;

/** Which interfaces can send. One in a VLAN always can. */
final class LinkStates {
    /** By port + 1. */
    private final boolean[] up;

    LinkStates(int ports) {
        up = new boolean[ports + 1];
        up[RouterInterface.BRIDGED + 1] = true;
    }

    boolean isUp(int port) {
        return up[port + 1];
    }

    void set(int port, boolean isUp) {
        up[port + 1] = isUp;
    }

    void transfer(Snapshot snapshot) {
        for (int i = 0; i < up.length; i++) {
            up[i] = snapshot.of(up[i]);
        }
    }
}
