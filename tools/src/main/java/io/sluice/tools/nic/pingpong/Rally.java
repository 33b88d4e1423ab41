package io.sluice.tools.nic.pingpong;

import io.sluice.codec.roce.Psn;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.nic.Nic;
import io.sluice.engine.nic.verbs.Access;
import io.sluice.engine.nic.verbs.Completion;
import io.sluice.engine.nic.verbs.CompletionQueue;
import io.sluice.engine.nic.verbs.MemoryRegion;
import io.sluice.engine.nic.verbs.Operation;
import io.sluice.engine.nic.verbs.Peer;
import io.sluice.engine.nic.verbs.QueuePair;
import io.sluice.engine.nic.verbs.QueuePairConfig;
import io.sluice.engine.nic.verbs.Status;
import io.sluice.engine.nic.verbs.WorkRequest;
import io.sluice.tools.nic.exchange.Channel;
import io.sluice.tools.nic.exchange.Gids;
import io.sluice.tools.nic.exchange.Meeting;
import io.sluice.tools.nic.exchange.Session;
import io.sluice.tools.nic.pingpong.PingpongExchange.End;
import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import org.agrona.concurrent.UnsafeBuffer;

/** The set-up, the messages and the report of one end, once it has a channel. */
final class Rally {
    /** The real programs fill their buffer with this, and with {@code -c} the client clears each page's first byte. */
    private static final byte FILL = 0x7B;

    private static final int PAGE_BYTES = 4096;

    /** The channel is long closed when the last acknowledgement is sent, so only time tells that it arrived. */
    private static final long LINGER_PS = Picos.SECOND;

    private final Session session;
    private final Pingpong.Plan plan;
    private final Meeting meeting;
    private final Nic nic;
    private final CompletionQueue completions;
    private final QueuePair queuePair;
    private final byte[] message;
    private final byte[] inbox;
    private final MemoryRegion from;
    private final MemoryRegion into;
    private final WorkRequest request = new WorkRequest();
    private int destination = WorkRequest.CONNECTED;
    private long startPs;
    private long lastPs;
    private int posted;
    private int sent;
    private int received;
    private boolean running;

    Rally(Session session, Pingpong.Plan plan) {
        this.session = session;
        this.plan = plan;
        meeting = plan.meeting();
        nic = session.nic();
        completions = nic.createCompletionQueue(plan.receiveDepth() + 1);
        queuePair = nic.createQueuePair(QueuePairConfig.of(meeting.service(), completions)
                .withReceiveDepth(plan.receiveDepth())
                .withMtu(meeting.mtu()));
        message = new byte[plan.size()];
        inbox = new byte[plan.size()];
        Arrays.fill(message, FILL);
        for (int at = 0; plan.checks() && at < message.length; at += PAGE_BYTES) {
            message[at] = 0;
        }
        from = nic.memory().register(new UnsafeBuffer(message), Set.of());
        into = nic.memory().register(new UnsafeBuffer(inbox), Set.of(Access.LOCAL_WRITE));
    }

    void setUp() {
        for (int i = 0; i < plan.receiveDepth(); i++) {
            postReceive();
        }
        Channel channel = session.channel();
        End mine = new End(
                queuePair.number(), (int) nic.random().nextLong() & Psn.MASK, Gids.own(nic, channel, meeting.ipv6()));
        print("  local address:  ", mine);
        PingpongExchange.run(channel, mine, theirs -> connect(mine, theirs), () -> {
            channel.close(() -> {});
            startPs = nic.nowPs();
            running = true;
            completions.onCompletions(this::poll);
            poll();
        });
    }

    private boolean connect(End mine, End theirs) {
        print("  remote address: ", theirs);
        if (meeting.service().isDatagram()) {
            destination = nic.addressBook().add(theirs.gid(), theirs.queuePair(), Meeting.DATAGRAM_KEY);
            return true;
        }
        return session.connect(
                queuePair,
                Peer.of(theirs.gid(), theirs.queuePair())
                        .withSendPsn(mine.psn())
                        .withReceivePsn(theirs.psn())
                        .withMtu(meeting.mtu())
                        .withTimeout(meeting.timeout()));
    }

    private void poll() {
        for (Completion done = completions.poll(); done != null && isRunning(); done = completions.poll()) {
            take(done);
        }
        if (!isRunning()) {
            return;
        }
        if (sent == plan.iterations() && received == plan.iterations()) {
            report();
            return;
        }
        if (posted == sent && posted < Math.min(plan.iterations(), received + (meeting.isClient() ? 1L : 0))) {
            posted++;
            queuePair.post(request.send(from, 0, plan.size()).to(destination));
        }
        session.await(
                meeting.service().isReliable() ? "the next message" : "a message, which is not resent if it is lost",
                meeting.patiencePs(plan.size()));
    }

    private void take(Completion done) {
        if (done.status() == Status.RETRY_EXC_ERR && received == plan.iterations() && posted == received) {
            // The real programs exit as soon as they have their last message, and cannot acknowledge it again.
            session.note("the peer went away without acknowledging the last message");
            report();
        } else if (done.status() != Status.SUCCESS) {
            session.fail(done);
        } else if (done.operation() == Operation.SEND) {
            sent++;
            lastPs = nic.nowPs();
        } else if (done.length() != plan.size()) {
            session.fail("a message had " + done.length() + " bytes, not " + plan.size() + "; " + Session.SAME_OPTIONS);
        } else {
            received++;
            lastPs = nic.nowPs();
            check();
            postReceive();
        }
    }

    private void check() {
        if (!plan.checks()) {
            return;
        }
        int at = Arrays.mismatch(inbox, message);
        if (at >= 0) {
            session.fail(String.format(
                    Locale.ROOT,
                    "invalid data in page %d: byte %d of message %d is 0x%02x, not 0x%02x; was -c given at both ends?",
                    at / PAGE_BYTES,
                    at,
                    received,
                    inbox[at],
                    message[at]));
        }
        // Every message is the same, so the last must not be able to pass for the next.
        Arrays.fill(inbox, (byte) ~FILL);
    }

    private void postReceive() {
        queuePair.post(request.receive(into, 0, plan.size()));
    }

    private boolean isRunning() {
        return running && !session.isOver();
    }

    private void report() {
        running = false;
        session.relax();
        double micros = (double) (lastPs - startPs) / Picos.MICROSECOND;
        long bytes = 2L * plan.size() * plan.iterations();
        session.print(String.format(
                Locale.ROOT, "%d bytes in %.2f seconds = %.2f Mbit/sec", bytes, micros / 1e6, bytes * 8.0 / micros));
        session.print(String.format(
                Locale.ROOT,
                "%d iters in %.2f seconds = %.2f usec/iter",
                plan.iterations(),
                micros / 1e6,
                micros / plan.iterations()));
        nic.createTimer(_ -> session.finish())
                .set(nic.nowPs() + (meeting.service().isReliable() ? LINGER_PS : 0));
    }

    private void print(String label, End end) {
        String gid = (end.gid().isIpv4() ? "::ffff:" : "") + end.gid();
        session.print(String.format(
                Locale.ROOT, "%sLID 0x0000, QPN 0x%06x, PSN 0x%06x, GID %s", label, end.queuePair(), end.psn(), gid));
    }
}
