package io.sluice.fabric;

import io.sluice.codec.frame.Envelope;
import io.sluice.codec.frame.FrameBuilder;
import io.sluice.codec.roce.Bth;
import io.sluice.codec.roce.Icrc;
import io.sluice.codec.roce.Opcode;
import io.sluice.congestion.time.Pacer;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.Engine;
import io.sluice.engine.Links;
import io.sluice.engine.config.PortPlan;
import io.sluice.engine.frame.Fields;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.frame.SlabPool;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntSupplier;

/** Sends numbered RoCE frames back to back, obeying nothing, and records the numbers that arrive. */
final class Host implements Engine {
    final Map<Integer, List<Integer>> received = new TreeMap<>();
    final List<Long> arrivalsPs = new ArrayList<>();
    int sent;

    private final SlabPool pool;
    private final Links links;
    private final int id;
    private final FrameBuilder builder = new FrameBuilder();
    private final Envelope envelope = new Envelope();
    private Pacer pacer;
    private int toSend;
    private IntSupplier payloadBytes;
    private boolean up;
    private long nextPs;
    private long lastPs;

    Host(SlabPool pool, Links links, int id) {
        this.pool = pool;
        this.links = links;
        this.id = id;
    }

    /** Call it before the host is connected. */
    Host sending(int frames, int to, long rateBps, IntSupplier payloadBytes) {
        toSend = frames;
        pacer = new Pacer(rateBps);
        this.payloadBytes = payloadBytes;
        envelope.macs(0x0200_0000_0000L + id, 0x0200_0000_0000L + to)
                .ipv4(id, to)
                .trafficClass(106);
        return this;
    }

    int receivedCount() {
        return arrivalsPs.size();
    }

    @Override
    public int portCount() {
        return 1;
    }

    @Override
    public void onFrame(long nowPs, int port, Frame frame) {
        if (Fields.isRoce(frame) && (int) Fields.destinationLow(frame) == id) {
            received.computeIfAbsent((int) Fields.sourceLow(frame), from -> new ArrayList<>())
                    .add(Fields.psn(frame));
            arrivalsPs.add(nowPs);
        }
        pool.release(frame);
    }

    @Override
    public void onSignal(long nowPs, int port, long signal) {}

    @Override
    public void onRoom(long nowPs, int port, long frames) {}

    @Override
    public void onLink(long nowPs, int port, boolean isUp) {
        up = isUp;
        lastPs = nowPs;
        nextPs = nowPs + Picos.MICROSECOND;
    }

    @Override
    public void onTick(long nowPs) {
        lastPs = nowPs;
        while (up && sent < toSend && !Picos.isBefore(nowPs, nextPs)) {
            int payload = payloadBytes.getAsInt() & ~3;
            Frame frame = pool.allocate(envelope.length() + Bth.LENGTH + payload + Icrc.LENGTH);
            builder.roce(frame.buffer(), frame.offset(), envelope, Opcode.WRITE_MIDDLE, payload)
                    .destinationQp(17)
                    .psn(sent++);
            long atPs = nextPs;
            nextPs = pacer.send(atPs, PortPlan.wireBytes(builder.finish()));
            links.transmit(atPs, 0, frame);
        }
    }

    @Override
    public long nextDeadlinePs() {
        return up && sent < toSend ? nextPs : lastPs + Picos.LONGEST;
    }

    @Override
    public void stop(long nowPs) {}
}
