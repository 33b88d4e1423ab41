package io.sluice.engine.nic.uet.pds;

import io.sluice.codec.path.Csig;
import io.sluice.congestion.control.Need;
import io.sluice.congestion.control.PathReport;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.nic.adapter.Adapter;
import io.sluice.engine.nic.uet.UetConfig;
import io.sluice.engine.path.PathEcho;
import io.sluice.engine.path.PathTags;
import io.sluice.engine.path.Paths;
import org.jspecify.annotations.Nullable;

/** Has the switches write on requests, by CSIG or a trace of hops, and carries what they wrote back to congestion control. */
final class Signals {
    private final Adapter adapter;
    private final boolean wantsTrace;
    private final boolean wantsTag;
    private @Nullable PathEcho echo;

    Signals(Adapter adapter) {
        this.adapter = adapter;
        UetConfig config = adapter.config().uet();
        wantsTrace = config.congestion().needs().contains(Need.TELEMETRY);
        wantsTag = config.csig() || config.congestion().needs().contains(Need.CSIG);
    }

    /** A packet's CSIG tag as an ACK reflects it, or {@link Csig#NONE}. */
    static long tagOf(Packet packet) {
        return Paths.isMarked(packet.frame()) ? PathTags.csig(packet.frame()) : Csig.NONE;
    }

    /** What {@link #ask} adds to a request. */
    int overheadBytes() {
        return adapter.paths().overhead(wantsTrace, wantsTag);
    }

    /** Takes a finished request, and returns it with room for the switches. */
    @Nullable
    Frame ask(@Nullable Frame request) {
        return request != null && (wantsTrace || wantsTag)
                ? adapter.paths().ask(request, wantsTrace, wantsTag)
                : request;
    }

    /** Takes a finished ACK, and returns it with its request's trace. */
    Frame echo(Packet request, Frame ack) {
        if (!Paths.isMarked(request.frame())) {
            return ack;
        }
        echo = echo == null ? new PathEcho() : echo;
        adapter.paths().take(request.frame(), echo);
        return adapter.paths().echo(ack, echo, false);
    }

    void read(Packet ack, long reflection, PathReport report) {
        if (reflection != Csig.NONE) {
            adapter.paths().read(reflection, report);
        }
        if (wantsTrace) {
            adapter.paths().read(ack.frame(), report);
        }
    }
}
