package io.sluice.engine.path;

import static java.nio.ByteOrder.BIG_ENDIAN;

import io.sluice.codec.path.Csig;
import io.sluice.codec.path.HopTrace;
import io.sluice.congestion.control.PathReport;
import io.sluice.congestion.control.PathReport.Measure;
import io.sluice.engine.config.CsigConfig;
import io.sluice.engine.config.PortConfig;
import io.sluice.engine.frame.Fields;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.node.Chassis;
import java.util.Objects;

/**
 * A NIC's part in telemetry and CSIG. Frames must be finished, CRC included, before they come here; what is added lies
 * outside the IP packet. A method that returns a frame has taken over the one that it was given.
 */
public final class Paths {
    private static final Measure[] MEASURES = Measure.values();

    private final Chassis chassis;
    private final CsigConfig csig;
    private final int hops;
    private final long startTag;
    private final HopTrace trace = new HopTrace();

    @SuppressWarnings("EnumOrdinal") // The measures are in the order of their type numbers.
    public Paths(PortConfig port, Chassis chassis) {
        this.chassis = chassis;
        csig = Objects.requireNonNullElse(port.csig(), CsigConfig.DEFAULT);
        hops = port.telemetryHops();
        startTag = Csig.start(csig.wide(), csig.measure().ordinal());
    }

    /** Whether a frame has a CSIG tag or a trace. The test is quick enough for every frame. */
    public static boolean isMarked(Frame frame) {
        return frame.layout().hasPathHeaders();
    }

    /** The most bytes that {@link #ask} adds. They count towards the MTU. */
    public int overhead(boolean telemetry, boolean bottleneck) {
        return (telemetry ? HopTrace.lengthFor(hops) : 0) + (bottleneck ? Csig.length(startTag) : 0);
    }

    /** Sender: asks each switch for a record, or all for the bottleneck, or both. RoCEv1 can have only the second. */
    public Frame ask(Frame frame, boolean telemetry, boolean bottleneck) {
        return insert(frame, bottleneck ? startTag : Csig.NONE, telemetry, HopTrace.COLLECTING, hops);
    }

    /** Receiver: keeps what an arrived frame says, in place of what was kept. */
    public void take(Frame frame, PathEcho echo) {
        echo.hops.clear();
        echo.csig = PathTags.csig(frame);
        echo.hasTrace = readHops(frame, HopTrace.COLLECTING, echo.hops);
    }

    /**
     * Receiver: puts what was kept on an acknowledgement, and forgets it.
     *
     * @param withCsig whether the tag goes too, frozen, for a transport with no field in which to reflect it
     */
    public Frame echo(Frame ack, PathEcho echo, boolean withCsig) {
        PathReport kept = echo.hops;
        long tag = withCsig ? Csig.frozen(echo.csig) : Csig.NONE;
        Frame frame = insert(ack, tag, echo.hasTrace, HopTrace.ECHOED, kept.hopCount());
        if (PathTags.wrap(trace, frame, HopTrace.ECHOED)) {
            for (int hop = 0; hop < kept.hopCount(); hop++) {
                trace.add(kept.rateBps(hop), kept.timePs(hop), kept.sentBytes(hop), kept.queuedBytes(hop));
            }
        }
        echo.hasTrace = false;
        echo.csig = Csig.NONE;
        return frame;
    }

    /** Sender: adds what an acknowledgement echoes to a report that has been cleared. */
    public void read(Frame ack, PathReport report) {
        if (isMarked(ack)) {
            readHops(ack, HopTrace.ECHOED, report);
            long tag = PathTags.csig(ack);
            if (Csig.isFrozen(tag)) {
                read(tag, report);
            }
        }
    }

    /** Adds what the switches wrote on an arrived frame itself to a report, for a receiver that governs the sender. */
    public void readCollected(Frame frame, PathReport report) {
        if (isMarked(frame)) {
            readHops(frame, HopTrace.COLLECTING, report);
            read(PathTags.csig(frame), report);
        }
    }

    /** Sender: adds a reflected tag to a report. One of an unknown format or signal is passed over. */
    public void read(long reflection, PathReport report) {
        int type = Csig.type(reflection);
        if (Csig.isTag(reflection) && type < MEASURES.length) {
            long value = csig.scales().get(type).restore(Csig.value(reflection), Csig.isWide(reflection));
            report.bottleneck(MEASURES[type], value, Csig.locator(reflection));
        }
    }

    private boolean readHops(Frame frame, int namespace, PathReport report) {
        if (!PathTags.wrap(trace, frame, namespace)) {
            return false;
        }
        for (int hop = 0; hop < trace.hopCount(); hop++) {
            report.addHop(trace.rateBps(hop), trace.timePs(hop), trace.sentBytes(hop), trace.queuedBytes(hop));
        }
        return true;
    }

    private Frame insert(Frame original, long tag, boolean withTrace, int namespace, int records) {
        int tagBytes = tag == Csig.NONE ? 0 : Csig.length(tag);
        int traceBytes = withTrace && original.parse().layout().isIp() ? HopTrace.lengthFor(records) : 0;
        Frame frame = tagBytes + traceBytes == 0 ? null : chassis.widen(original.parse(), tagBytes + traceBytes);
        if (frame == null) {
            return original;
        }
        boolean ipv4 = Fields.isIpv4(frame);
        int at = frame.resizeAfterTags(tagBytes + traceBytes);
        if (tagBytes != 0) {
            Csig.write(frame.buffer(), at, tag);
        }
        if (traceBytes != 0) {
            // The packet's own EtherType falls within the trace, and is written over.
            int start = at + tagBytes + Short.BYTES;
            frame.buffer().putShort(at + tagBytes, (short) HopTrace.ETHER_TYPE, BIG_ENDIAN);
            trace.wrap(frame.buffer(), start, start + traceBytes);
            trace.start(namespace, records, ipv4);
        }
        return frame.reparse();
    }
}
