package io.sluice.engine.counter;

import java.util.Locale;

/** The counters that a port has for each priority. {@code RX_PAUSE} of priority 3 is {@code rx_prio3_pause}. */
public enum PriorityCounter {
    RX_PACKETS("frames", "Received"),
    RX_BYTES("bytes", "Received"),
    TX_PACKETS("frames", "Sent"),
    TX_BYTES("bytes", "Sent"),
    TX_ECN_MARKED("frames", "Marked CE as they left"),
    RX_BUF_DISCARD("frames", "Lossless, but dropped on arrival for want of headroom or credit"),
    TX_DISCARDS("frames", "Dropped because this queue was full"),
    RX_PAUSE("frames", "Pauses received: the network is holding this port back"),
    TX_PAUSE("frames", "Pauses sent: this port is holding the network back"),
    RX_PAUSE_DURATION("microseconds", "Time paused by the peer"),
    TX_PAUSE_DURATION("microseconds", "Time that the peer was kept paused"),
    RX_PAUSE_TRANSITION("changes", "From paused by the peer to running"),
    TX_CREDIT_STALLS("stalls", "Times that the queue had to wait for credit"),
    TX_QUEUE_BYTES("bytes", "In the egress queue now", true),
    TX_QUEUE_PEAK_BYTES("bytes", "The most that the egress queue has held", true),
    RX_BUFFER_BYTES("bytes", "Lossless, received here and not yet sent on", true),
    RX_HEADROOM_PEAK_BYTES("bytes", "The most headroom that has been in use", true);

    private final String unit;
    private final String meaning;
    private final boolean gauge;

    PriorityCounter(String unit, String meaning) {
        this(unit, meaning, false);
    }

    PriorityCounter(String unit, String meaning, boolean gauge) {
        this.unit = unit;
        this.meaning = meaning;
        this.gauge = gauge;
    }

    /** Describes the counter of one priority: a digit, or "N" for the manual. */
    public CounterInfo info(String priority) {
        String name = name().toLowerCase(Locale.ROOT).replaceFirst("_", "_prio" + priority + "_");
        return new CounterInfo(name, unit, meaning, gauge);
    }
}
