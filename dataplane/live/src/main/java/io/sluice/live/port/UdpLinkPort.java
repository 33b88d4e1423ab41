package io.sluice.live.port;

import io.sluice.codec.ethernet.Ethernet;
import io.sluice.codec.ethernet.MacControl;
import io.sluice.engine.Signal;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.frame.Integrity;
import io.sluice.live.config.PortSpec;
import io.sluice.live.link.Envelope;
import io.sluice.live.link.LinkSession;
import java.net.InetSocketAddress;
import java.nio.ByteOrder;
import java.util.concurrent.ThreadLocalRandom;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/** A link to another Sluice node: {@link Envelope}s in UDP datagrams. The peer's window reaches the engine as room. */
final class UdpLinkPort extends UdpPort implements LinkSession.Listener {
    /** Beyond loopback, frames share a datagram only up to a length that any Ethernet path carries whole. */
    private static final int PATH_DATAGRAM_BYTES = 1_400;

    /*
     * A socket buffer is charged up to three times a datagram's bytes, and about 2,304 more for each datagram. These
     * shares leave three eighths for control, and for what the kernel gives back late.
     */
    private static final int BUFFER_BYTES_PER_WINDOW_BYTE = 8;
    private static final int BUFFER_BYTES_PER_DATAGRAM = 4 * 2_304;
    private static final int LEAST_WINDOW_DATAGRAMS = 8;

    private static final int SIGNAL_RECORD_BYTES = Envelope.RECORD_HEADER_LENGTH + Long.BYTES;
    private static final int ALL_PRIORITIES = 0xFF;

    private final PortSpec.UdpLink spec;
    private final Envelope in = new Envelope();
    private final Envelope out = new Envelope();
    private final MacControl control = new MacControl();
    private LinkSession session;
    private @Nullable InetSocketAddress peer;
    private int used = Envelope.LENGTH;
    private int largestCost = LinkSession.cost(PATH_DATAGRAM_BYTES);
    private long markedInputs;

    UdpLinkPort(PortContext context, PortSpec.UdpLink spec) {
        super(context, spec.local(), MAX_DATAGRAM_BYTES);
        this.spec = spec;
        peer = spec.peer();
        out.wrap(outgoing, 0, outgoing.capacity());
        session = newSession(0);
    }

    @Override
    void opened(int bufferBytes) {
        session = newSession(bufferBytes);
        linkDown("waiting for its peer");
    }

    /** The window is within the engine's headroom too, so a pause holds however long either process stalls. */
    private LinkSession newSession(int bufferBytes) {
        long bytes = Math.min(bufferBytes / BUFFER_BYTES_PER_WINDOW_BYTE, context.reactionBytes());
        return new LinkSession(
                Math.max(LEAST_WINDOW_DATAGRAMS, bufferBytes / BUFFER_BYTES_PER_DATAGRAM),
                (int) Math.max(bytes, context.config().mtu()),
                () -> ThreadLocalRandom.current().nextInt(),
                this);
    }

    @Override
    Coverage coverage() {
        return new Coverage(true, "");
    }

    @Override
    public void onUp() {
        linkUp();
    }

    @Override
    public void onDown(String why) {
        linkDown(why);
    }

    @Override
    public void onLoss(int frames) {
        count(IoCounter.RX_DROP_TUNNEL_LOSS, frames);
    }

    @Override
    void onDatagram(InetSocketAddress sender, UnsafeBuffer datagram) {
        boolean takesAnyone = spec.peer() == null && !session.hasPeer();
        if (!takesAnyone && !sender.equals(peer)) {
            count(IoCounter.RX_DROP_FOREIGN, 1);
            return;
        }
        int frames = in.wrap(datagram, 0, datagram.capacity()) ? in.countFrames() : -1;
        if (frames < 0) {
            boolean otherVersion = Envelope.isOtherVersion(datagram, 0, datagram.capacity());
            count(otherVersion ? IoCounter.RX_DROP_VERSION : IoCounter.RX_DROP_MALFORMED, 1);
            return;
        }
        peer = sender;
        switch (session.receive(in, frames)) {
            case DELIVER -> deliver(datagram);
            case LATE -> count(IoCounter.RX_DROP_LATE, 1);
            case SKIP -> {}
        }
    }

    private void deliver(UnsafeBuffer datagram) {
        for (int at = Envelope.LENGTH; at < in.end(); at = in.nextRecord(at)) {
            if (in.recordType(at) == Envelope.SIGNAL) {
                arrivals.handOver();
                engine.onSignal(context.index(), in.signal(at));
                continue;
            }
            Frame frame = arrivals.copy(datagram, at + Envelope.RECORD_HEADER_LENGTH, in.recordLength(at), 0, 0);
            if (frame != null) {
                frame.integrity(in.recordType(at) == Envelope.FRAME ? Integrity.UNKNOWN : Integrity.NOT_CHECKED);
                arrivals.add(frame);
                holdIfPause(datagram, at + Envelope.RECORD_HEADER_LENGTH, in.nextRecord(at));
            }
        }
    }

    /** A pause that ran out while either process stalled would let another window into a headroom that is in use. */
    private void holdIfPause(UnsafeBuffer datagram, int start, int end) {
        if (control.wrap(datagram, start + Ethernet.LENGTH, end)
                && datagram.getChar(start + Ethernet.ETHER_TYPE_OFFSET, ByteOrder.BIG_ENDIAN)
                        == Ethernet.TYPE_MAC_CONTROL) {
            int named = control.opcode() == MacControl.PFC ? control.enabled() : ALL_PRIORITIES;
            arrivals.handOver();
            engine.onSignal(context.index(), Signal.of(Signal.HOLD_PAUSES, 0, 0, named));
        }
    }

    /** The socket's own drops are not counted here, because they show as tunnel loss. */
    @Override
    void tick() {
        session.tick();
    }

    @Override
    void onSent(boolean success, int frameBytes) {
        if (!success) {
            count(IoCounter.TX_SEND_ERRORS, 1);
        }
    }

    @Override
    int roomLimit() {
        int frames = Math.min(Math.ceilDiv(session.bytesAllowed(), largestCost), session.messagesAllowed());
        return Math.clamp(frames, 0, ROOM);
    }

    @Override
    void transmit(long nowNs) {
        while (!outbox.control.isEmpty()) {
            makeSpace(Envelope.RECORD_HEADER_LENGTH + outbox.control.element().length());
            put(outbox.control.remove(), 0);
        }
        while (!outbox.signals.isEmpty()) {
            put(outbox.signals.pollLong());
        }
        // Only now that the pauses which it caused are on their way may what was received widen the window.
        advanceWindow();
        while (true) {
            while (outbox.isOrderedSignalDue()) {
                long signal = outbox.takeOrderedSignal();
                if (Signal.isPreamble(signal)) {
                    outbox.preamble = signal;
                } else {
                    put(signal);
                }
            }
            if (outbox.data.isEmpty() || !maySend(outbox.data.element())) {
                return;
            }
            Frame frame = outbox.data.remove();
            int cost = LinkSession.cost(frame.length());
            largestCost = Math.max(largestCost, cost);
            if (outbox.preamble != 0) {
                used = out.putSignal(used, outbox.preamble);
                outbox.preamble = 0;
            }
            put(frame, cost);
        }
    }

    private void advanceWindow() {
        if (engine.settledInputs() >= markedInputs) {
            session.consumeMarked();
            arrivals.handOver();
            session.mark();
            markedInputs = engine.inputs();
            if (engine.settledInputs() >= markedInputs) {
                session.consumeMarked();
            }
        }
    }

    /** Makes space for the frame and its preamble in one datagram, so that neither is lost without the other. */
    private boolean maySend(Frame frame) {
        makeSpace((outbox.preamble == 0 ? 0 : SIGNAL_RECORD_BYTES) + Envelope.RECORD_HEADER_LENGTH + frame.length());
        return session.bytesAllowed() > 0 && session.messagesAllowed() > 0 && canSend();
    }

    @Override
    void afterFlush() {
        if (used > Envelope.LENGTH || session.owesMessage()) {
            seal();
        }
        flushSocket();
    }

    private void put(Frame frame, int cost) {
        boolean unchecked = frame.integrity() == Integrity.NOT_CHECKED;
        int type = unchecked ? Envelope.UNCHECKED_FRAME : Envelope.FRAME;
        used = out.putFrame(used, type, frame.buffer(), frame.offset(), frame.length());
        session.addFrame(cost);
        countSent(1, frame.length());
        release(frame);
    }

    private void put(long signal) {
        makeSpace(SIGNAL_RECORD_BYTES);
        used = out.putSignal(used, signal);
    }

    private void makeSpace(int bytes) {
        boolean loopback = spec.local().getAddress().isLoopbackAddress();
        if (used > Envelope.LENGTH && used + bytes > (loopback ? MAX_DATAGRAM_BYTES : PATH_DATAGRAM_BYTES)) {
            seal();
        }
    }

    private void seal() {
        session.seal(out);
        if (peer != null && (spec.peer() != null || session.hasPeer())) {
            send(peer, outgoing, 0, used, 0);
        }
        used = Envelope.LENGTH;
    }

    @Override
    void close() {
        if (isUp()) {
            afterFlush();
            session.leave();
            seal();
            flushSocket();
        }
        super.close();
    }
}
