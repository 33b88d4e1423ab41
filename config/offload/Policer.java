import io.sluice.codec.frame.FrameLayout;
import io.sluice.codec.frame.TrafficClass;
import io.sluice.codec.frame.Transport;
import io.sluice.congestion.plugin.Settings;
import io.sluice.engine.offload.Packet;
import io.sluice.engine.offload.Stage;
import java.util.Arrays;

/**
 * Holds the RDMA traffic that arrives on each port to a rate, without queueing it. It keeps the depth that a queue of
 * that rate would have, marks CE above one depth, and drops above another.
 *
 * <pre>
 * sluice switch --port eth1 --port eth2 --offload config/offload/Policer.java --set offloads.0.settings.rate=50Mbps
 * </pre>
 */
public final class Policer implements Stage {
    private double bytesPerPs;
    private long markBytes;
    private long dropBytes;
    private double[] depthBytes = new double[1];
    private long[] lastPs = new long[1];

    @Override
    public void configure(Settings settings) {
        bytesPerPs = settings.rateBps("rate", 100_000_000) / 8e12;
        markBytes = settings.sizeBytes("mark", 32 << 10);
        dropBytes = settings.sizeBytes("drop", 1 << 20);
        settings.require(markBytes <= dropBytes, "mark", "must not be above drop");
    }

    @Override
    public boolean onPacket(Packet packet) {
        FrameLayout layout = packet.layout();
        if (packet.isOutbound() || !(layout.has(Transport.ROCE) || layout.has(Transport.UET))) {
            return true;
        }
        double depth = drain(packet.port(), packet.nowPs());
        if (depth > dropBytes) {
            return false;
        }
        // The layout has the length on the wire, even where only the headers are at hand.
        depthBytes[packet.port()] += layout.end();
        if (depth > markBytes && layout.isIp()) {
            mark(packet);
        }
        return true;
    }

    private double drain(int port, long nowPs) {
        if (port >= lastPs.length) {
            depthBytes = Arrays.copyOf(depthBytes, port + 1);
            lastPs = Arrays.copyOf(lastPs, port + 1);
        }
        // The clock wraps, so only a difference of times has a meaning.
        double drained = Math.abs((nowPs - lastPs[port]) * bytesPerPs);
        lastPs[port] = nowPs;
        depthBytes[port] = Math.max(0, depthBytes[port] - drained);
        return depthBytes[port];
    }

    /** TrafficClass mends the IPv4 checksum, and neither the ICRC nor UET's CRC covers these bits. */
    private static void mark(Packet packet) {
        int trafficClass = TrafficClass.get(packet.buffer(), packet.offset(), packet.layout());
        if (TrafficClass.ecn(trafficClass) != TrafficClass.NOT_ECT) {
            TrafficClass.set(packet.buffer(), packet.offset(), packet.layout(), trafficClass | TrafficClass.CE);
            packet.changed();
        }
    }
}
