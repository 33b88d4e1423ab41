package io.sluice.perf;

import io.sluice.codec.frame.Envelope;
import io.sluice.codec.frame.FrameBuilder;
import io.sluice.codec.frame.TrafficClass;
import io.sluice.codec.ip.IpAddress;
import io.sluice.codec.ip.IpPrefix;
import io.sluice.codec.roce.Opcode;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.config.Depth;
import io.sluice.engine.config.PortConfig;
import io.sluice.engine.config.PriorityConfig;
import io.sluice.engine.config.QosConfig;
import io.sluice.engine.config.RouterConfig;
import io.sluice.engine.config.SwitchConfig;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * A router of 32 ports at 100 Gbit/s, and 4,096 RoCEv2 flows through it. Each port leads to a gateway, and each of 256
 * remote subnets lies behind two gateways. An eighth of the flows go to one subnet, which congests its two ports.
 */
final class Traffic {
    static final int LOSSLESS = 3;
    static final int PORTS = 32;
    static final int FLOWS_PER_PORT = 128;
    static final long RATE_BPS = 100_000_000_000L;

    private static final int SUBNETS = 256;
    private static final int HEADER_BYTES = 74;
    private static final int DATA_CLASS = TrafficClass.of(26, TrafficClass.ECT_0);

    private Traffic() {}

    /** The RoCE profile with the reaction time of hardware, pausing a port that holds this many bytes. */
    static SwitchConfig config(long pauseBytes) {
        PriorityConfig lossless = QosConfig.ROCE.priorities().get(LOSSLESS).withLimit(Depth.ofBytes(pauseBytes));
        List<PortConfig> ports = new ArrayList<>();
        List<RouterConfig.Interface> interfaces = new ArrayList<>();
        List<RouterConfig.Neighbour> neighbours = new ArrayList<>();
        for (int port = 0; port < PORTS; port++) {
            ports.add(PortConfig.named("p" + port).withRateBps(RATE_BPS));
            interfaces.add(
                    new RouterConfig.Interface("p" + port, 0, List.of(IpPrefix.parse("198.18." + port + ".1/24"))));
            neighbours.add(new RouterConfig.Neighbour(gateway(port), gatewayMac(port)));
        }
        List<RouterConfig.Route> routes = IntStream.range(0, SUBNETS)
                .mapToObj(subnet -> new RouterConfig.Route(
                        new IpPrefix(IpAddress.ofIpv4(remoteHost(subnet, 0)), 24),
                        List.of(gateway(subnet % PORTS), gateway((subnet + 1) % PORTS))))
                .toList();
        return SwitchConfig.of(ports)
                .withQos(QosConfig.ROCE.withPriority(LOSSLESS, lossless))
                .withReactionPs(5 * Picos.MICROSECOND)
                .withRouter(new RouterConfig(interfaces, routes, neighbours, true));
    }

    /** One frame of each flow, of which flow n comes in on port n modulo 32. */
    static UnsafeBuffer frames(long routerMac, int frameBytes) {
        UnsafeBuffer frames = new UnsafeBuffer(ByteBuffer.allocateDirect(PORTS * FLOWS_PER_PORT * frameBytes));
        SplittableRandom random = new SplittableRandom(1);
        for (int flow = 0; flow < PORTS * FLOWS_PER_PORT; flow++) {
            int subnet = random.nextInt(8) == 0 ? 0 : random.nextInt(SUBNETS);
            Envelope envelope = new Envelope()
                    .macs(gatewayMac(flow % PORTS), routerMac)
                    .ipv4(remoteHost(flow % SUBNETS, 1 + flow / SUBNETS), remoteHost(subnet, 1 + random.nextInt(250)))
                    .sourcePort(0xC000 + flow)
                    .trafficClass(DATA_CLASS);
            writeFrame(frames, flow * frameBytes, envelope, 0x100 + flow, frameBytes);
        }
        return frames;
    }

    /** An RDMA WRITE Only of this length. */
    static void writeFrame(UnsafeBuffer buffer, int offset, Envelope envelope, int qp, int frameBytes) {
        FrameBuilder builder = new FrameBuilder();
        builder.roce(buffer, offset, envelope, Opcode.WRITE_ONLY, frameBytes - HEADER_BYTES)
                .destinationQp(qp);
        builder.reth().dmaLength(frameBytes - HEADER_BYTES);
        builder.finish();
    }

    private static IpAddress gateway(int port) {
        return IpAddress.parse("198.18." + port + ".2");
    }

    private static long gatewayMac(int port) {
        return 0x0200_0000_0100L + port;
    }

    private static int remoteHost(int subnet, int host) {
        return 198 << 24 | 19 << 16 | subnet << 8 | host;
    }
}
