package io.sluice.tools.nic.vectors;

import static java.nio.ByteOrder.BIG_ENDIAN;

import io.sluice.engine.nic.verbs.Completion;
import io.sluice.engine.nic.verbs.Operation;
import io.sluice.engine.nic.verbs.QueuePair;
import io.sluice.engine.nic.verbs.Status;
import io.sluice.engine.nic.verbs.WorkRequest;

/**
 * The host of a device in the cases that need rping. It posts what rping's server would, and the vector lists that, so a
 * bench need not know rping.
 */
final class Echo {
    static final int MESSAGE_BYTES = 16;

    private static final int KEY_OFFSET = 8;
    private static final int SIZE_OFFSET = 12;

    private final Device device;
    private final QueuePair queuePair;
    private boolean hasRead;

    Echo(Device device, QueuePair queuePair) {
        this.device = device;
        this.queuePair = queuePair;
    }

    void onCompletion(Completion done) {
        if (done.status() != Status.SUCCESS || done.operation() == Operation.SEND) {
            return;
        }
        WorkRequest work = new WorkRequest();
        if (done.operation() != Operation.RECEIVE) {
            device.post(queuePair, work.send(device.local, device.local.length() - MESSAGE_BYTES, MESSAGE_BYTES));
            return;
        }
        int offer = (int) done.id();
        long address = device.memory.getLong(offer, BIG_ENDIAN);
        int key = device.memory.getInt(offer + KEY_OFFSET, BIG_ENDIAN);
        int size = device.memory.getInt(offer + SIZE_OFFSET, BIG_ENDIAN);
        device.post(
                queuePair,
                hasRead
                        ? work.write(device.local, 0, size, address, key)
                        : work.read(device.local, 0, size, address, key));
        hasRead = !hasRead;
    }
}
