package io.sluice.tools.nic.vectors;

import io.sluice.codec.ip.IpAddress;
import io.sluice.codec.uet.Pds;
import io.sluice.codec.uet.PdsControl;
import io.sluice.codec.uet.ReturnCode;
import io.sluice.congestion.random.SeededRandom;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.frame.SlabPool;
import io.sluice.engine.nic.uet.UetConfig;
import io.sluice.engine.nic.verbs.Access;
import io.sluice.engine.nic.verbs.Completion;
import io.sluice.engine.nic.verbs.CompletionQueue;
import io.sluice.engine.nic.verbs.MemoryRegion;
import io.sluice.engine.nic.verbs.Peer;
import io.sluice.engine.nic.verbs.QueuePair;
import io.sluice.engine.nic.verbs.QueuePairConfig;
import io.sluice.engine.nic.verbs.Service;
import io.sluice.engine.nic.verbs.Status;
import io.sluice.engine.nic.verbs.WorkRequest;
import io.sluice.tools.nic.conform.script.Line;
import io.sluice.tools.nic.conform.script.Terms;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.agrona.concurrent.UnsafeBuffer;

/** A model initiator joined to the device by a path that a case may tamper with. */
final class UetExchange implements AutoCloseable {
    private static final int BUFFERS = 4;

    /** A queue pair's number is its PIDonFEP, and then this many bits of resource index. */
    private static final int INDEX_BITS = 12;

    private static final int JOB_BITS = 0xFF_FFFF;
    private static final long STEP_PS = Picos.MICROSECOND;
    private static final long SETTLE_PS = 20 * Picos.MICROSECOND;
    private static final long PATIENCE_PS = 60 * Picos.SECOND;

    final int mtu;
    final MemoryRegion local;
    final Device device;

    private final Model initiator;
    private final CompletionQueue completions;
    private final QueuePair target;
    private final int job;
    private QueuePair queuePair;
    private Path path = (_, frame) -> List.of(frame);
    private int carried;
    private boolean sawClose;

    /** What reaches the device in place of the initiator's frame of this number, from 1. */
    interface Path {
        List<byte[]> carry(int number, byte[] frame);
    }

    UetExchange(SlabPool pool, Recipe recipe, SeededRandom random) {
        mtu = recipe.mtu();
        job = (int) random.nextLong() & JOB_BITS;
        int bytes = Terms.leastBytes(mtu);
        device = new Device(pool, recipe, random, Access.ALL, BUFFERS * bytes);
        target = device.model.nic.createQueuePair(config(device.completions, job));
        device.postBuffers(target, BUFFERS, bytes);
        initiator = new Model(pool, recipe.tester(), recipe.device(), random.nextLong());
        local = initiator.nic.memory().register(new UnsafeBuffer(Device.randomBytes(random, bytes)), Access.ALL);
        completions = initiator.nic.createCompletionQueue(BUFFERS);
        queuePair = connect(job);
    }

    void tamper(Path tampering) {
        path = tampering;
    }

    void joinAnotherJob() {
        queuePair.close();
        queuePair = connect(job ^ 1);
    }

    /** Runs one piece of work to its end, which must be as the case means it to be. */
    void complete(WorkRequest work, int returnCode) {
        queuePair.post(work);
        List<Integer> codes = new ArrayList<>();
        runUntil("a completion", () -> {
            Completion done = completions.poll();
            return done != null && codes.add(done.status() == Status.SUCCESS ? ReturnCode.OK : done.returnCode());
        });
        if (codes.getFirst() != returnCode) {
            throw new IllegalStateException("the model returned " + codes.getFirst() + ", not " + returnCode);
        }
        settle();
    }

    /** Waits for the initiator to close the idle PDC. */
    void awaitClose() {
        runUntil("a close command", () -> sawClose);
        settle();
    }

    Map<String, Object> state() {
        Map<String, Object> state = new LinkedHashMap<>();
        state.put("service", "rud");
        state.put("job_id", job);
        state.put("pid_on_fep", target.number() >>> INDEX_BITS);
        state.put("resource_index", target.number() % (1 << INDEX_BITS));
        UetConfig config = device.model.nic.config().uet();
        state.put("pdc_id", config.pdcs().firstId());
        state.put("trimmed_dscp", config.dscps().trimmed());
        return state;
    }

    @Override
    public void close() {
        initiator.close();
        device.close();
    }

    private QueuePairConfig config(CompletionQueue queue, int jobId) {
        return QueuePairConfig.of(Service.RUD, queue).withMtu(mtu).withJobId(jobId);
    }

    private QueuePair connect(int jobId) {
        QueuePair made = initiator.nic.createQueuePair(config(completions, jobId));
        IpAddress address = device.model.nic.config().addresses().getFirst().address();
        made.connect(Peer.of(address, target.number()).withMtu(mtu));
        return made;
    }

    private void settle() {
        long untilPs = nowPs() + SETTLE_PS;
        while (nowPs() < untilPs) {
            step(untilPs);
        }
    }

    private void runUntil(String what, BooleanSupplier condition) {
        long deadlinePs = nowPs() + PATIENCE_PS;
        while (!condition.getAsBoolean()) {
            if (nowPs() >= deadlinePs) {
                throw new IllegalStateException("the model never came to " + what);
            }
            step(deadlinePs);
        }
    }

    /** Moves one frame, the device's first, or else the time. */
    private void step(long deadlinePs) {
        initiator.runUntil(nowPs());
        Line.Arrival reply = device.model.next(nowPs());
        if (reply != null) {
            initiator.deliver(reply.frame());
            return;
        }
        Line.Arrival request = initiator.next(nowPs());
        if (request != null) {
            sawClose |= isClose(request.frame());
            path.carry(++carried, request.frame()).forEach(device::stimulate);
        } else {
            long duePs = Math.min(initiator.nic.nextDeadlinePs(), device.model.nic.nextDeadlinePs());
            device.model.runUntil(Math.min(deadlinePs, Math.max(duePs, nowPs() + STEP_PS)));
            initiator.runUntil(nowPs());
        }
    }

    private long nowPs() {
        return device.model.nic.nowPs();
    }

    private static boolean isClose(byte[] frame) {
        UnsafeBuffer buffer = new UnsafeBuffer(frame);
        int at = Masks.layoutOf(frame).rdmaOffset();
        PdsControl control = new PdsControl();
        return Pds.type(buffer, at) == Pds.CONTROL
                && control.wrap(buffer, at, frame.length)
                && control.controlType() == PdsControl.CLOSE_COMMAND;
    }
}
