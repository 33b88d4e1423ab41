package io.sluice.engine.nic.roce;

import io.sluice.engine.DropReason;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.nic.adapter.Adapter;
import io.sluice.engine.nic.adapter.Protocol;
import io.sluice.engine.nic.verbs.QueuePair;
import io.sluice.engine.nic.verbs.QueuePairConfig;
import java.util.Map;

/** A NIC's RoCE queue pairs. */
public final class RoceTransport implements Protocol {
    private final Adapter adapter;

    public RoceTransport(Adapter adapter) {
        this.adapter = adapter;
    }

    @Override
    public QueuePair createQueuePair(QueuePairConfig config) {
        throw new UnsupportedOperationException(config.service() + " is not built yet");
    }

    @Override
    public void receive(long nowPs, Frame frame) {
        adapter.drop(frame, DropReason.NO_QUEUE_PAIR);
    }

    @Override
    public void report(Map<String, Long> counters) {}
}
