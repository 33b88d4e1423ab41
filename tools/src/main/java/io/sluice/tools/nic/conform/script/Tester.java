package io.sluice.tools.nic.conform.script;

import io.sluice.codec.roce.Opcode;
import io.sluice.congestion.random.SeededRandom;
import java.util.List;

/** The tester's end of one connection, on which cases run one after another. */
public final class Tester {
    final Terms terms;
    final Timing timing;
    final int mtu;
    final Conversation conversation;
    final Requests make;
    final Expectations expect;

    public Tester(Line line, Terms terms, Timing timing, SeededRandom random) {
        this.terms = terms;
        this.timing = timing;
        mtu = terms.mtu();
        conversation = new Conversation(line, terms);
        make = new Requests(terms, random);
        expect = new Expectations(conversation, make, timing, mtu);
    }

    /**
     * Runs a case to its end.
     *
     * @throws Breach at the first frame that breaks a rule; the connection is then of no more use
     */
    public void run(Case test) {
        conversation.startCase();
        test.script().accept(this);
        if (!test.isFatal()) {
            expect.silence(Rule.NO_STRAY, make.nextPsn(), _ -> false);
        }
        Seen request = conversation.requests.peek();
        if (request != null && !test.needsRping()) {
            throw new Breach(Rule.NO_STRAY, request, "comes from a QP that has nothing to send");
        }
    }

    /** The frames of the last case. */
    public List<Seen> transcript() {
        return conversation.transcript();
    }

    /** Puts the endpoint's QP in the error state, which ends a server that is still waiting for messages. */
    public void spoil() {
        conversation.sendUnseen(Draft.of(Opcode.SEND_LAST, make.nextPsn(), 0).withPayload(new byte[1]));
    }

    void send(Draft packet) {
        conversation.send(packet);
    }

    void send(List<Draft> packets) {
        conversation.send(packets);
    }

    /** Sends a SEND or a WRITE, and awaits its ACK. */
    void deliver(List<Draft> message) {
        send(message);
        expect.ack(Rule.ACK, message.getLast());
    }

    void read(int offset, int length, Rule ofData) {
        Draft request = make.read(offset, length);
        send(request);
        expect.read(Rule.READ_RESPONSE, request, ofData, false);
    }

    void readBackIfAllowed(int offset, int length, Rule ofData) {
        if (terms.abilities().contains(Ability.READ)) {
            read(offset, length, ofData);
        }
    }

    /** Runs steps that other cases show to work elsewhere in the PSN space, so that the wrap is to blame. */
    static void acrossWrap(Runnable steps) {
        try {
            steps.run();
        } catch (Breach breach) {
            throw new Breach(
                    Rule.PSN_WRAP,
                    breach.frame(),
                    breach.detail() + " (" + breach.rule().label() + ", at the wrap)");
        }
    }
}
