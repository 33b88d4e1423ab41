package io.sluice.engine.nic;

import io.sluice.codec.frame.FrameLayout;
import io.sluice.codec.frame.Network;
import io.sluice.codec.frame.TrafficClass;
import io.sluice.codec.frame.Transport;
import io.sluice.codec.ip.Ipv4;
import io.sluice.codec.ip.Ipv6;
import io.sluice.engine.config.TrimConfig;
import io.sluice.engine.frame.Integrity;
import java.util.Arrays;
import java.util.random.RandomGenerator;
import org.agrona.concurrent.UnsafeBuffer;

/** A copy of a frame that a NIC sent. The side is 0 for NIC a and 1 for b. */
@SuppressWarnings("ArrayRecordComponent")
public record Sent(long atPs, int side, byte[] bytes, int wireLength, Integrity integrity) {
    public static Sent whole(byte[] bytes) {
        return new Sent(0, 0, bytes, bytes.length, Integrity.UNKNOWN);
    }

    public UnsafeBuffer buffer() {
        return new UnsafeBuffer(bytes);
    }

    public FrameLayout layout() {
        var layout = new FrameLayout();
        layout.parse(buffer(), 0, bytes.length, wireLength);
        return layout;
    }

    public boolean isRdma() {
        return layout().rdmaOffset() != FrameLayout.ABSENT;
    }

    /** With a bit flipped in its packet; or, if it stores only headers, with the verdict that this would draw. */
    public Sent corrupted(RandomGenerator random) {
        if (bytes.length < wireLength) {
            return new Sent(atPs, side, bytes, wireLength, Integrity.BAD);
        }
        byte[] copy = bytes.clone();
        int at = random.nextInt(layout().networkOffset(), copy.length);
        copy[at] = (byte) (copy[at] ^ 1 << random.nextInt(8));
        return new Sent(atPs, side, copy, wireLength, integrity);
    }

    /** Whether it is an Ultra Ethernet packet in the class of data. */
    public boolean isTrimmable() {
        return layout().has(Transport.UET) && TrafficClass.dscp(TrafficClass.get(buffer(), 0, layout())) == 0;
    }

    /** Cut as a switch does by default. */
    public Sent trimmed(boolean atLastHop) {
        var trim = TrimConfig.DEFAULT;
        var layout = layout();
        int ip = layout.networkOffset();
        int end = Math.min(layout.end(), layout.transportOffset() + trim.keepBytes());
        var copy = new Sent(atPs, side, Arrays.copyOf(bytes, Math.min(end, bytes.length)), end, integrity);
        int ecn = TrafficClass.ecn(TrafficClass.get(buffer(), 0, layout));
        TrafficClass.set(
                copy.buffer(), 0, layout, TrafficClass.of(atLastHop ? trim.lastHopDscp() : trim.trimmedDscp(), ecn));
        if (layout.has(Network.IPV4)) {
            var header = new Ipv4();
            header.wrap(copy.buffer(), ip, end);
            header.totalLength(end - ip).updateChecksum();
        } else {
            var header = new Ipv6();
            header.wrap(copy.buffer(), ip, end);
            header.payloadLength(end - ip - Ipv6.LENGTH);
        }
        return copy;
    }

    public Sent markedCe() {
        var copy = new Sent(atPs, side, bytes.clone(), wireLength, integrity);
        TrafficClass.set(copy.buffer(), 0, layout(), TrafficClass.get(buffer(), 0, layout()) | TrafficClass.CE);
        return copy;
    }
}
