package io.sluice.congestion.credit;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CreditTest {
    private final CreditSender sender = new CreditSender();
    private final CreditReceiver receiver = new CreditReceiver(1 << 20);

    @Test
    void theSenderNeverOverfillsTheBufferAsTheCountersWrap() {
        for (long credits = 0; credits < 3L << Credits.COUNTER_BITS; credits += receiver.capacity()) {
            grant();
            int frames = 0;
            for (; sender.canSend(65_536); frames++) {
                sender.onSent(65_536);
                receiver.onArrival(65_536);
                assertThat(receiver.hold(65_536)).isTrue();
            }
            assertThat(frames).isEqualTo(16);
            receiver.release(16 * 65_536);
        }
    }

    @Test
    void aRestartedSenderWaitsUntilItsCountIsKnown() {
        receiver.onArrival(5 << 20);
        grant();
        assertThat(sender.canSend(64)).isFalse();

        receiver.onSpent(sender.spent());
        grant();
        assertThat(sender.canSend(1 << 20)).isTrue();
        assertThat(sender.canSend((1 << 20) + 1)).isFalse();
    }

    private void grant() {
        sender.onLimit(receiver.advertise() & ((1 << Credits.COUNTER_BITS) - 1), receiver.capacity());
    }
}
