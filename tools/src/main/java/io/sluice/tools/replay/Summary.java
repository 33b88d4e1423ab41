package io.sluice.tools.replay;

import io.sluice.congestion.time.Picos;
import io.sluice.engine.counter.PortCounter;
import io.sluice.engine.counter.PortCounters;
import io.sluice.engine.counter.PriorityCounter;
import io.sluice.engine.frame.FramePool;
import io.sluice.live.port.IoCounter;
import io.sluice.live.stat.CounterSnapshot;
import io.sluice.tools.text.Printable;
import io.sluice.tools.text.Quantity;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToLongFunction;
import org.HdrHistogram.Histogram;

/** The figures of a replay, in tcpreplay's lines and then our own. */
final class Summary {
    private static final double NANOS_PER_SECOND = 1e9;

    private final Tally tally;
    private final List<Device> devices = new ArrayList<>();
    private final StringBuilder ownLines = new StringBuilder();
    private final List<String> warnings = new ArrayList<>();

    private record Device(String name, long sent, long bytes, long failed, long refusedRetries, long fullRetries) {}

    Summary(Tally tally) {
        this.tally = tally;
        if (tally.cut > 0) {
            ownLines.append(String.format(Locale.ROOT, "Cut by the snap length: %d packets\n", tally.cut));
            warnings.add(
                    tally.cut + " frames were sent as short as they were captured; --fixlen pads, mends or drops them");
        }
        if (tally.foreign > 0) {
            ownLines.append(String.format(Locale.ROOT, "Not Ethernet: %d packets\n", tally.foreign));
            warnings.add(tally.foreign + " frames were left out, because their link type is not Ethernet");
        }
    }

    /** The first two lines. */
    static String rates(long frames, long bytes, long elapsedNs) {
        double seconds = (double) elapsedNs / NANOS_PER_SECOND;
        double perSecond = elapsedNs == 0 ? 0 : 1 / seconds;
        double megabits = (double) bytes * perSecond * Byte.SIZE / 1e6;
        return String.format(
                        Locale.ROOT,
                        "Actual: %d packets (%d bytes) sent in %s seconds\n",
                        frames,
                        bytes,
                        String.format(Locale.ROOT, seconds < 1 ? "%.6f" : "%.2f", seconds))
                + String.format(
                        Locale.ROOT,
                        "Rated: %.1f Bps, %s Mbps, %.2f pps\n",
                        (double) bytes * perSecond,
                        String.format(Locale.ROOT, megabits < 1 ? "%.3f" : "%.2f", megabits),
                        (double) frames * perSecond);
    }

    static long get(CounterSnapshot.Port port, IoCounter counter) {
        return port.get(counter.info().name());
    }

    void addFile(String name) {
        devices.add(new Device(name, tally.frames(), tally.bytes(), unfit(name, 0), 0, 0));
    }

    void addPort(CounterSnapshot.Port port, long handed) {
        String name = port.spec();
        long sent = get(port, IoCounter.TX_PACKETS);
        devices.add(new Device(
                name,
                sent,
                get(port, IoCounter.TX_BYTES),
                handed - sent + unfit(name, devices.size()),
                get(port, IoCounter.TX_RETRIES_REFUSED),
                get(port, IoCounter.TX_RETRIES_FULL)));
        warnOfFailures(name, get(port, IoCounter.TX_DROP_TOO_LONG), "they were longer than its MTU");
        warnOfFailures(name, get(port, IoCounter.TX_DROP_REFUSED), "the kernel would not take them");
        warnOfFailures(name, get(port, IoCounter.TX_DROP_LINK_DOWN), "its link went down, or the replay was stopped");
        warnOfFailures(name, get(port, IoCounter.TX_DROP_NOT_CARRIED), "it does not carry their protocol");
        long lost = get(port, IoCounter.TX_SEND_ERRORS);
        if (lost > 0) {
            warnings.add(name + ": the kernel would not send " + lost + " datagrams, whose frames count as sent");
        }
    }

    void addLateness(Histogram latenessNs) {
        if (latenessNs.getTotalCount() > 0) {
            ownLines.append(String.format(
                    Locale.ROOT,
                    "Late by: %s median, %s 99th percentile, %s worst\n",
                    duration(latenessNs.getValueAtPercentile(50)),
                    duration(latenessNs.getValueAtPercentile(99)),
                    duration(latenessNs.getMaxValue())));
        }
    }

    void addPauses(String name, PortCounters counters) {
        long longestMicros = 0;
        boolean named = false;
        boolean used = false;
        for (int priority = 0; priority < PortCounters.PRIORITIES; priority++) {
            if (counters.get(PriorityCounter.RX_PAUSE, priority) > 0) {
                longestMicros = Math.max(longestMicros, counters.get(PriorityCounter.RX_PAUSE_DURATION, priority));
                named = true;
                used |= counters.get(PriorityCounter.TX_QUEUE_PEAK_BYTES, priority)
                                + counters.get(PriorityCounter.TX_PACKETS, priority)
                        > 0;
            }
        }
        ownLines.append(String.format(
                Locale.ROOT,
                "Pauses on %s: %d frames, paused for %s\n",
                name,
                counters.get(PortCounter.RX_PAUSE_CTRL_PHY),
                duration(longestMicros * 1_000)));
        if (named && !used) {
            warnings.add(
                    name
                            + ": the pauses were for a priority that no frame had; --tos 106 and --tclass 106 put frames in priority 3");
        }
    }

    void addCnps(String name, PortCounters counters) {
        long ignored = counters.get(PortCounter.RP_CNP_IGNORED);
        long obeyed = counters.get(PortCounter.RP_CNP_HANDLED);
        ownLines.append(String.format(Locale.ROOT, "CNPs on %s: %d obeyed, %d ignored\n", name, obeyed, ignored));
        if (ignored > obeyed) {
            warnings.add(
                    name
                            + ": most CNPs were damaged or named an unknown QP; only ACKs or a CM handshake, in the capture or from the link, tell which frames a QP sends");
        }
    }

    List<String> warnings() {
        return warnings;
    }

    /** Whether there were frames, and none could be sent. */
    boolean isFailure() {
        return total(Device::sent) == 0 && total(Device::failed) + tally.foreign > 0;
    }

    /** No port sends a part of a frame, which is what tcpreplay calls truncated. */
    String text() {
        StringBuilder text = new StringBuilder(rates(total(Device::sent), total(Device::bytes), tally.elapsedNs()));
        for (Device device : devices) {
            text.append(String.format(
                    Locale.ROOT,
                    """
                    Statistics for network device: %s
                    \tSuccessful packets:        %d
                    \tFailed packets:            %d
                    \tTruncated packets:         0
                    \tRetried packets (ENOBUFS): %d
                    \tRetried packets (EAGAIN):  %d
                    """,
                    Printable.of(device.name),
                    device.sent,
                    device.failed,
                    device.refusedRetries,
                    device.fullRetries));
        }
        return text.append(ownLines).toString();
    }

    private long unfit(String name, int port) {
        warnOfFailures(
                name,
                tally.unfit[port],
                "they were shorter than an Ethernet header, or longer than " + FramePool.MAX_FRAME_BYTES + " bytes");
        return tally.unfit[port];
    }

    private void warnOfFailures(String name, long frames, String why) {
        if (frames > 0) {
            warnings.add(name + ": " + frames + " frames failed, because " + why);
        }
    }

    private long total(ToLongFunction<Device> figure) {
        return devices.stream().mapToLong(figure).sum();
    }

    private static String duration(long durationNs) {
        return Quantity.DURATION.rounded(durationNs * Picos.NANOSECOND);
    }
}
