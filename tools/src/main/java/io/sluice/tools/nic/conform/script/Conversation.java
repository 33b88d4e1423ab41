package io.sluice.tools.nic.conform.script;

import io.sluice.codec.roce.Bth;
import io.sluice.codec.roce.Cnp;
import io.sluice.codec.roce.Opcode;
import io.sluice.tools.text.Quantity;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Keeps a case's transcript, holds each frame to the rules for all packets, and sorts what arrives by kind. */
final class Conversation {
    /** No case comes near it, so an endpoint that does is babbling. */
    private static final int MOST_FRAMES = 10_000;

    private static final int PARTITION_BITS = 0x7FFF;

    final ArrayDeque<Seen> responses = new ArrayDeque<>();
    final ArrayDeque<Seen> requests = new ArrayDeque<>();
    final ArrayDeque<Seen> cnps = new ArrayDeque<>();

    private final Line line;
    private final Terms terms;
    private final List<Seen> transcript = new ArrayList<>();
    private @Nullable Seen lastSent;

    Conversation(Line line, Terms terms) {
        this.line = line;
        this.terms = terms;
    }

    void startCase() {
        transcript.clear();
        cnps.clear();
    }

    List<Seen> transcript() {
        return List.copyOf(transcript);
    }

    long nowPs() {
        return line.nowPs();
    }

    Seen send(Draft draft) {
        listen(0);
        byte[] frame = draft.build(terms.envelope(), terms.endpointQp());
        Seen sent = note(line.nowPs(), false, frame);
        lastSent = sent;
        line.send(frame);
        return sent;
    }

    void send(List<Draft> drafts) {
        drafts.forEach(this::send);
    }

    /** Sends a frame that is no part of a case. */
    void sendUnseen(Draft draft) {
        line.send(draft.build(terms.envelope(), terms.endpointQp()));
    }

    /** The oldest frame of one of the queues; null if it is still empty at the deadline. */
    @Nullable
    Seen next(ArrayDeque<Seen> queue, long deadlinePs) {
        boolean arriving = true;
        while (queue.isEmpty() && arriving) {
            arriving = takeIn(deadlinePs);
        }
        return queue.poll();
    }

    /** Queues all that arrives in this time. */
    void listen(long durationPs) {
        long deadlinePs = line.nowPs() + durationPs;
        boolean arriving = true;
        while (arriving) {
            arriving = takeIn(deadlinePs);
        }
    }

    /** Blames the silence after the last frame sent. */
    Breach unanswered(Rule rule, String wanted, long waitedPs) {
        return new Breach(
                rule,
                Objects.requireNonNull(lastSent),
                "was not followed by " + wanted + " within " + Quantity.DURATION.rounded(waitedPs));
    }

    private boolean takeIn(long deadlinePs) {
        Line.Arrival arrival = line.receive(deadlinePs);
        if (arrival == null) {
            return false;
        }
        Seen seen = note(arrival.timePs(), true, arrival.frame());
        if (transcript.size() > MOST_FRAMES) {
            throw new Breach(Rule.NO_STRAY, seen, "is one of a flood");
        }
        checkLength(seen);
        checkHeader(seen);
        if (Opcode.isCnp(seen.opcode())) {
            checkCnp(seen);
            cnps.add(seen);
        } else {
            (Opcode.isResponse(seen.opcode()) ? responses : requests).add(seen);
        }
        return true;
    }

    private Seen note(long timePs, boolean fromEndpoint, byte[] frame) {
        transcript.add(new Seen(transcript.size() + 1, timePs, fromEndpoint, frame));
        return transcript.getLast();
    }

    private static void checkLength(Seen seen) {
        if (!seen.isWhole()) {
            throw new Breach(Rule.PADDING, seen, "is too short for its headers, pad and ICRC");
        }
        if (!seen.hasRightIcrc()) {
            throw new Breach(Rule.ICRC, seen, "has a wrong ICRC");
        }
        if (seen.packetLength() % Integer.BYTES != 0) {
            throw new Breach(Rule.PADDING, seen, "is " + seen.packetLength() + " bytes long");
        }
        int opcode = seen.opcode();
        if (!Opcode.hasPayload(opcode) && !Opcode.isCnp(opcode) && seen.payload().length > 0) {
            throw new Breach(Rule.PADDING, seen, "has " + seen.payload().length + " bytes of payload");
        }
    }

    private void checkHeader(Seen seen) {
        Bth bth = seen.bth();
        boolean isRc = Opcode.isKnown(bth.opcode()) && Opcode.transport(bth.opcode()) == Opcode.RC;
        if (!isRc && !Opcode.isCnp(bth.opcode())) {
            throw new Breach(Rule.HEADER, seen, "is not an RC packet");
        }
        if (bth.version() != 0) {
            throw new Breach(Rule.HEADER, seen, "has version " + bth.version());
        }
        if ((bth.partitionKey() & PARTITION_BITS) != PARTITION_BITS) {
            throw new Breach(Rule.HEADER, seen, "has P_Key 0x" + Integer.toHexString(bth.partitionKey()));
        }
        if (bth.destinationQp() != terms.ownQp()) {
            throw new Breach(
                    Rule.DESTINATION_QP, seen, "goes to QP " + bth.destinationQp() + ", not to " + terms.ownQp());
        }
    }

    private static void checkCnp(Seen cnp) {
        if (cnp.packetLength() != Cnp.LENGTH) {
            throw new Breach(Rule.CNP_FORMAT, cnp, "is " + cnp.packetLength() + " bytes long, not " + Cnp.LENGTH);
        }
        if (cnp.psn() != 0) {
            throw new Breach(Rule.CNP_FORMAT, cnp, "should have PSN 0");
        }
    }
}
