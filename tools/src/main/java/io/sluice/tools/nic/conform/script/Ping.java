package io.sluice.tools.nic.conform.script;

import io.sluice.codec.roce.Opcode;
import io.sluice.codec.roce.Psn;
import io.sluice.codec.roce.Reth;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Plays rping's client, step by step. In a round it offers a buffer, which the server READs and answers with a SEND. It
 * offers another, to which the server WRITEs the text that it read, and SENDs again.
 */
final class Ping {
    private static final long SOURCE_ADDRESS = 0x7F00_0001_0000L;
    private static final long SINK_ADDRESS = 0x7F00_0002_0000L;
    private static final int SOURCE_KEY = 0x1234;
    private static final int SINK_KEY = 0x5678;
    private static final int OFFER_BYTES = 16;

    private final Tester tester;
    private final Conversation conversation;
    private final int mtu;

    /** The first copy of each request, by PSN. */
    private final Map<Integer, Seen> taken = new HashMap<>();

    private int expectedPsn;
    private int messages;
    private byte[] text = {};

    Ping(Tester tester) {
        this.tester = tester;
        conversation = tester.conversation;
        mtu = tester.mtu;
        expectedPsn = tester.terms.receivePsn();
    }

    void round(int size) {
        tester.send(responses(offerSource(size), false));
        finishAfterRead();
    }

    /** Starts a round, and gives the server's READ. */
    Seen offerSource(int size) {
        // The server writes back up to the first NUL.
        text = tester.make.bytes(size);
        for (int i = 0; i < size; i++) {
            text[i] = (byte) (i == size - 1 ? 0 : 'A' + (text[i] & 0x1F));
        }
        offer(SOURCE_ADDRESS, SOURCE_KEY);
        Seen read = take(Opcode.READ_REQUEST, Segments.count(size, mtu));
        checkReth(Rule.REQUEST, read, SOURCE_ADDRESS, SOURCE_KEY, size);
        return read;
    }

    /** What answers a READ of the source or of its rest; if {@code continuing}, with the opcodes of the whole. */
    List<Draft> responses(Seen read, boolean continuing) {
        int count = Segments.count(text.length, mtu);
        int from = (int) (read.reth().virtualAddress() - SOURCE_ADDRESS) / mtu;
        int skipped = continuing ? 0 : from;
        return IntStream.range(from, count)
                .mapToObj(i -> Draft.of(
                                Segments.READ_RESPONSE.opcode(i - skipped, count - skipped),
                                Psn.add(read.psn(), i - from),
                                messages)
                        .withPayload(Segments.part(text, i, mtu)))
                .toList();
    }

    /** Checks that a READ asks for the source's rest, starting no later than this many packets in. */
    void checkRepeatedRead(Rule rule, Seen first, Seen again, int received) {
        int from = Psn.distance(first.psn(), again.psn());
        if (again.opcode() != Opcode.READ_REQUEST || from < 0 || from > received) {
            throw new Breach(rule, again, "came in place of a READ of PSN " + Psn.add(first.psn(), received));
        }
        checkReth(Rule.READ_AGAIN, again, SOURCE_ADDRESS + (long) from * mtu, SOURCE_KEY, text.length - from * mtu);
    }

    void finishAfterRead() {
        ack(takeSend());
        finishAfterWrite(offerSink(true));
    }

    /** Gives the packets of the server's WRITE. The last is not acknowledged. */
    List<Seen> offerSink(boolean acksOnRequest) {
        offer(SINK_ADDRESS, SINK_KEY);
        int count = Segments.count(text.length, mtu);
        List<Seen> packets = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            Seen packet = take(Segments.WRITE.opcode(i, count), 1);
            checkWrite(packet, i);
            packets.add(packet);
            if (acksOnRequest && i < count - 1 && packet.bth().ackRequest()) {
                ack(packet);
            }
        }
        return packets;
    }

    void finishAfterWrite(List<Seen> write) {
        ack(write.getLast());
        ack(takeSend());
    }

    Seen takeSend() {
        return take(Opcode.SEND_ONLY, 1);
    }

    void ack(Seen request) {
        tester.send(Draft.of(Opcode.ACKNOWLEDGE, request.psn(), messages));
    }

    /** Refuses the last message from this packet on, and gives the NAK. */
    Seen nak(Seen request, int kind, int code) {
        return conversation.send(
                Draft.of(Opcode.ACKNOWLEDGE, request.psn(), messages - 1).withSyndrome(kind << 5 | code));
    }

    /** Awaits another copy of a SEND or WRITE packet. */
    Seen again(Rule rule, Seen packet, int oldestPsn, long timerPs) {
        String wanted = "a repeat of frame " + packet.number();
        Seen copy = next(rule, oldestPsn, wanted, timerPs);
        if (copy.psn() != packet.psn()) {
            throw new Breach(rule, copy, "came in place of " + wanted);
        }
        checkRepeat(copy);
        return copy;
    }

    /** The next request from this PSN on. Earlier ones are passed over, since a timer may run out at any time. */
    Seen next(Rule rule, int psn, String wanted, long timerPs) {
        Seen request = poll(psn, timerPs + tester.timing.patiencePs());
        if (request == null) {
            throw conversation.unanswered(rule, wanted, timerPs + tester.timing.patiencePs());
        }
        return request;
    }

    @Nullable
    Seen poll(int psn, long waitPs) {
        long deadlinePs = conversation.nowPs() + waitPs;
        Seen request = conversation.next(conversation.requests, deadlinePs);
        while (request != null && Psn.isBefore(request.psn(), psn)) {
            checkRepeat(request);
            request = conversation.next(conversation.requests, deadlinePs);
        }
        return request;
    }

    private Seen take(int opcode, int psns) {
        String wanted = Opcode.name(opcode) + " (PSN " + expectedPsn + ")";
        Seen request = next(Rule.REQUEST, expectedPsn, wanted, 0);
        if (request.psn() != expectedPsn || request.opcode() != opcode) {
            Rule rule = request.psn() != expectedPsn ? Rule.REQUEST_PSN : Rule.REQUEST;
            throw new Breach(rule, request, "came in place of " + wanted);
        }
        for (int i = 0; i < psns; i++) {
            taken.put(expectedPsn, request);
            expectedPsn = Psn.next(expectedPsn);
        }
        messages += Opcode.endsMessage(opcode) ? 1 : 0;
        return request;
    }

    private void checkRepeat(Seen copy) {
        Seen first = taken.get(copy.psn());
        boolean wasRead = first != null && first.opcode() == Opcode.READ_REQUEST;
        if (first == null || (wasRead && copy.opcode() != Opcode.READ_REQUEST)) {
            throw new Breach(Rule.REQUEST_PSN, copy, "should have PSN " + expectedPsn);
        }
        if (!wasRead && !copy.isSameAs(first)) {
            throw new Breach(Rule.SAME_AGAIN, copy, "differs from frame " + first.number());
        }
    }

    private void checkWrite(Seen packet, int index) {
        if (index == 0) {
            checkReth(Rule.REQUEST, packet, SINK_ADDRESS, SINK_KEY, text.length);
        }
        byte[] wanted = Segments.part(text, index, mtu);
        byte[] payload = packet.payload();
        if (payload.length != wanted.length) {
            throw new Breach(Rule.REQUEST, packet, "has " + payload.length + " bytes, not " + wanted.length);
        }
        int differs = Arrays.mismatch(payload, wanted);
        if (differs >= 0) {
            throw new Breach(Rule.REQUEST_DATA, packet, "differs at byte " + differs + " from what was read");
        }
    }

    private static void checkReth(Rule rule, Seen request, long address, int key, int length) {
        Reth reth = request.reth();
        String found = describe(reth.virtualAddress(), reth.remoteKey(), reth.dmaLength());
        String wanted = describe(address, key, length);
        if (!found.equals(wanted)) {
            throw new Breach(rule, request, "has " + found + ", not " + wanted);
        }
    }

    private static String describe(long address, int key, int length) {
        return String.format(Locale.ROOT, "address 0x%x, key 0x%x and length %d", address, key, length);
    }

    private void offer(long address, int key) {
        ByteBuffer offer =
                ByteBuffer.allocate(OFFER_BYTES).putLong(address).putInt(key).putInt(text.length);
        tester.deliver(tester.make.message(Segments.SEND, 0, offer.array()));
    }
}
