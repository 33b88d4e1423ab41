package io.sluice.engine.nic.tcp;

import io.sluice.engine.DropReason;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.nic.adapter.Adapter;
import io.sluice.engine.nic.adapter.Receiver;

/** A NIC's TCP connections. */
public final class TcpStack implements Receiver {
    private final Adapter adapter;

    public TcpStack(Adapter adapter) {
        this.adapter = adapter;
    }

    @Override
    public void receive(long nowPs, Frame frame) {
        adapter.drop(frame, DropReason.NOT_FOR_NIC);
    }
}
