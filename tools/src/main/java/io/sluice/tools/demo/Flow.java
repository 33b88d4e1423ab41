package io.sluice.tools.demo;

import io.sluice.codec.frame.Envelope;

/** One sender's connection to the receiver. Senders count from 1. */
record Flow(int sender) {
    static final int PAYLOAD_BYTES = 1024;

    /** The receiver's place among the hosts. */
    static final int RECEIVER = 0;

    static long mac(int host) {
        return 0x02_00_00_00_00_10L + host;
    }

    /** In 192.0.2.0/24, which is kept for examples. */
    static int ip(int host) {
        return 0xC000_0210 + host;
    }

    /** The QP or PDC at the sender. */
    int senderId() {
        return 0x100 + sender;
    }

    /** The QP or PDC at the receiver. */
    int receiverId() {
        return 0x200 + 7 * sender;
    }

    int startPsn() {
        return 0x10_0000 * sender;
    }

    Envelope toReceiver(int trafficClass) {
        return envelope(sender, RECEIVER, trafficClass);
    }

    Envelope toSender(int trafficClass) {
        return envelope(RECEIVER, sender, trafficClass);
    }

    private Envelope envelope(int from, int to, int trafficClass) {
        return new Envelope()
                .macs(mac(from), mac(to))
                .ipv4(ip(from), ip(to))
                .sourcePort(0xC100 + sender)
                .trafficClass(trafficClass);
    }
}
