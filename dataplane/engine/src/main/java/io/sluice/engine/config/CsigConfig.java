package io.sluice.engine.config;

import io.sluice.codec.path.Csig;
import io.sluice.congestion.control.PathReport.Measure;
import io.sluice.congestion.time.Picos;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.stream.Stream;

/**
 * Congestion signalling on one port.
 *
 * @param wide whether a NIC sends wide tags; a switch serves both formats
 * @param measure what a NIC asks for
 * @param locator what a switch's port signs with; 0 for its number, counted from 1
 * @param intervalPs over which a switch measures a port's rate
 * @param scales one for each {@link Measure}, in their order
 */
@RecordBuilder
public record CsigConfig(
        boolean wide,
        Measure measure,
        int locator,
        int compactTpid,
        int wideTpid,
        long intervalPs,
        List<CsigScale> scales)
        implements CsigConfigBuilder.With {
    /** Compact tags that ask for the delay. */
    public static final CsigConfig DEFAULT = new CsigConfig(
            false,
            Measure.DELAY_PS,
            0,
            Csig.COMPACT_TPID,
            Csig.WIDE_TPID,
            128 * Picos.MICROSECOND,
            Stream.of(Measure.values()).map(CsigScale::standard).toList());

    public CsigConfig {
        scales = List.copyOf(scales);
    }
}
