package io.sluice.tools.demo;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.engine.frame.Frame;
import io.sluice.engine.frame.Integrity;
import io.sluice.engine.frame.SlabPool;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The demo's senders and receivers, joined in memory by a link that loses chosen packets. */
class EndpointTest {
    private static final Flow FLOW = new Flow(1);

    private final SlabPool pool = new SlabPool(8 << 20);
    private final UnsafeBuffer buffer = new UnsafeBuffer(new byte[2048]);

    @Test
    void roceCountsNothingPastAGapAndGoesBackOnTheNak() {
        Source source = new RoceSource(FLOW);
        Sink sink = new RoceSink(FLOW);
        exchange(0, source, sink, 10, packet -> packet == 5);
        assertThat(sink.deliveredBytes()).isEqualTo(5 * Flow.PAYLOAD_BYTES);
        exchange(0, source, sink, 6, _ -> false);
        assertThat(sink.deliveredBytes()).isEqualTo(11 * Flow.PAYLOAD_BYTES);
        assertThat(source.resent()).isEqualTo(5);
    }

    @ParameterizedTest
    @EnumSource(names = {"PFC", "UET_TRIMMING"})
    void aLostWindowIsResentAtTheTimeout(Scheme scheme) {
        Source source = scheme.source(FLOW);
        Sink sink = scheme.sink(FLOW);
        exchange(0, source, sink, RoceSource.WINDOW_PACKETS, _ -> true);
        assertThat(source.next(Source.TIMEOUT_PS, buffer)).isZero();
        exchange(Source.TIMEOUT_PS + 1, source, sink, 3, _ -> false);
        assertThat(sink.deliveredBytes()).isEqualTo(3 * Flow.PAYLOAD_BYTES);
        assertThat(source.resent()).isEqualTo(3);
    }

    @Test
    void jainsIndexRunsFromOneOverNToOne() {
        assertThat(Outcome.jain(List.of(5L, 5L, 5L, 5L))).isEqualTo(1);
        assertThat(Outcome.jain(List.of(9L, 0L, 0L, 0L))).isEqualTo(0.25);
    }

    private void exchange(long nowPs, Source source, Sink sink, int packets, IntPredicate lost) {
        List<Frame> answers = new ArrayList<>();
        for (int packet = 0; packet < packets; packet++) {
            Frame request = frame(source.next(nowPs, buffer));
            int length = lost.test(packet) ? 0 : sink.onFrame(request, buffer);
            if (length > 0) {
                answers.add(frame(length));
            }
        }
        answers.forEach(answer -> source.onFrame(nowPs, answer));
    }

    private Frame frame(int length) {
        Frame frame = pool.allocate(length);
        frame.buffer().putBytes(frame.offset(), buffer, 0, length);
        frame.layout().parse(frame.buffer(), frame.offset(), length, length);
        frame.integrity(Integrity.GOOD);
        return frame;
    }
}
