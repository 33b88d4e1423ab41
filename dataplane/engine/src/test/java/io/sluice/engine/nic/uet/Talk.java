package io.sluice.engine.nic.uet;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.codec.Header;
import io.sluice.codec.tss.Secret;
import io.sluice.codec.tss.SecureDomain;
import io.sluice.codec.uet.Pds;
import io.sluice.codec.uet.PdsAck;
import io.sluice.codec.uet.PdsControl;
import io.sluice.codec.uet.PdsNack;
import io.sluice.codec.uet.PdsRequest;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.nic.Nic;
import io.sluice.engine.nic.Sent;
import io.sluice.engine.nic.TwoNics;
import io.sluice.engine.nic.adapter.NicConfig;
import io.sluice.engine.nic.tss.TssConfig;
import io.sluice.engine.nic.verbs.Access;
import io.sluice.engine.nic.verbs.Completion;
import io.sluice.engine.nic.verbs.CompletionQueue;
import io.sluice.engine.nic.verbs.MemoryRegion;
import io.sluice.engine.nic.verbs.Operation;
import io.sluice.engine.nic.verbs.QueuePair;
import io.sluice.engine.nic.verbs.QueuePairConfig;
import io.sluice.engine.nic.verbs.Service;
import io.sluice.engine.nic.verbs.Status;
import io.sluice.engine.nic.verbs.WorkRequest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import org.agrona.concurrent.UnsafeBuffer;

/** Two NICs with an endpoint and some memory each, and the words in which tests tell what passes between them. */
public final class Talk implements AutoCloseable {
    public static final int MTU = 1024;
    public static final long US = Picos.MICROSECOND;

    public final TwoNics link;
    public final End a;
    public final End b;

    private int heard;

    /** A copy of a completion. */
    public record Done(long id, Operation operation, Status status, long length, int code, long tag) {}

    /** One side. */
    public static final class End {
        public final Nic nic;
        public final QueuePair pair;
        public final UnsafeBuffer memory = new UnsafeBuffer(new byte[1 << 18]);
        public final MemoryRegion region;
        public final CompletionQueue queue;

        private End(Nic nic, Service service, UnaryOperator<QueuePairConfig> changes) {
            this.nic = nic;
            new SplittableRandom(nic.config().seed()).nextBytes(memory.byteArray());
            region = nic.memory().register(memory, Access.ALL);
            queue = nic.createCompletionQueue(1 << 16);
            pair = nic.createQueuePair(changes.apply(QueuePairConfig.of(service, queue)));
        }

        public void post(WorkRequest request) {
            assertThat(pair.post(request)).isTrue();
        }

        /** The completions since the last call. */
        public List<Done> done() {
            var all = new ArrayList<Done>();
            for (Completion next = queue.poll(); next != null; next = queue.poll()) {
                all.add(new Done(
                        next.id(), next.operation(), next.status(), next.length(), next.returnCode(), next.tag()));
            }
            return all;
        }

        public long count(String name) {
            return nic.counters().get(name);
        }

        public byte[] bytes(int at, int length) {
            return Arrays.copyOfRange(memory.byteArray(), at, at + length);
        }
    }

    public Talk(Service service, UnaryOperator<NicConfig> nics, UnaryOperator<QueuePairConfig> pairs) {
        link = TwoNics.of(nics);
        a = new End(link.a, service, pairs);
        b = new End(link.b, service, pairs);
        link.a.addressBook().add(TwoNics.address(link.b), b.pair.number(), 0);
        link.b.addressBook().add(TwoNics.address(link.a), a.pair.number(), 0);
    }

    public static Talk of(Service service, UnaryOperator<UetConfig> changes) {
        return new Talk(service, nic -> nic.withUet(changes.apply(nic.uet())), pair -> pair);
    }

    public static Talk of(Service service) {
        return of(service, uet -> uet);
    }

    public static TssConfig tss() {
        return TssConfig.ephemeral(SecureDomain.of(5, SecureDomain.Mode.CLUSTER, new Secret(new byte[32])));
    }

    /** Work for a, between the same offset at both ends, addressed without a connection. */
    public WorkRequest write(int at, int bytes) {
        return new WorkRequest()
                .write(a.region, at, bytes, b.region.address() + at, b.region.key())
                .to(0);
    }

    public WorkRequest read(int at, int bytes) {
        return new WorkRequest()
                .read(a.region, at, bytes, b.region.address() + at, b.region.key())
                .to(0);
    }

    public WorkRequest send(int at, int bytes) {
        return new WorkRequest().send(a.region, at, bytes).to(0);
    }

    public WorkRequest fetchAdd(int at, long add) {
        return new WorkRequest()
                .fetchAdd(a.region, at, b.region.address() + at, b.region.key(), add)
                .to(0);
    }

    /** A buffer for b. */
    public WorkRequest receive(int at, int bytes) {
        return new WorkRequest().receive(b.region, at, bytes);
    }

    /** Posts it at a, and gives its completion. */
    public Done finish(WorkRequest request) {
        a.post(request);
        link.runFor(50 * US);
        var done = a.done();
        assertThat(done).hasSize(1);
        return done.getFirst();
    }

    /** Changes the first frame whose description starts so; null drops it. */
    public void once(String start, UnaryOperator<Sent> change) {
        var before = link.filter;
        var struck = new boolean[1];
        link.filter = original -> {
            Sent frame = before.apply(original);
            boolean strikes = frame != null
                    && !struck[0]
                    && frame.isRdma()
                    && describe(frame).startsWith(start);
            struck[0] |= strikes;
            return strikes ? change.apply(frame) : frame;
        };
    }

    public void lose(String start) {
        once(start, _ -> null);
    }

    /** Runs for this long, and describes the UET frames sent since the last call. */
    public List<String> run(long microseconds) {
        link.runFor(microseconds * US);
        var lines = link.sent.stream()
                .skip(heard)
                .filter(Sent::isRdma)
                .map(Talk::describe)
                .toList();
        heard = link.sent.size();
        return lines;
    }

    @Override
    public void close() {
        link.close();
    }

    /** Such as "a RUD 0 syn ar". PSNs are as they are, so tests that read them start from 0. */
    public static String describe(Sent frame) {
        int type = Pds.type(frame.buffer(), frame.layout().rdmaOffset());
        String text = switch (type) {
            case Pds.TSS -> "TSS";
            case Pds.UUD_REQUEST -> "UUD";
            case Pds.RUDI_REQUEST -> "RUDI";
            case Pds.RUDI_RESPONSE -> "RUDI response";
            case Pds.ACK_CC, Pds.ACK_CCX -> describe(view(frame, new PdsAck()));
            case Pds.NACK ->
                "NACK %d code %#x"
                        .formatted(
                                view(frame, new PdsNack()).psn(),
                                view(frame, new PdsNack()).code());
            case Pds.CONTROL ->
                List.of(
                                "noop",
                                "ack request",
                                "clear",
                                "clear request",
                                "close",
                                "close request",
                                "probe",
                                "credit",
                                "credit request")
                        .get(view(frame, new PdsControl()).controlType());
            default ->
                (type == Pds.RUD_REQUEST || type == Pds.RUD_CC_REQUEST ? "RUD " : "ROD ")
                        + describe(view(frame, new PdsRequest()));
        };
        return (frame.side() == 0 ? "a " : "b ") + text;
    }

    public static <H extends Header> H view(Sent frame, H header) {
        assertThat(header.wrap(frame.buffer(), frame.layout().rdmaOffset(), frame.bytes().length))
                .isTrue();
        return header;
    }

    private static String describe(PdsRequest request) {
        return request.psn()
                + (request.syn() ? " syn" : "")
                + (request.retransmission() ? " again" : "")
                + (request.ackRequest() ? " ar" : "");
    }

    private static String describe(PdsAck ack) {
        return "ACK " + (ack.probe() ? "probe" : ack.cumulativePsn() + ack.ackPsnOffset()) + " through "
                + ack.cumulativePsn() + (ack.request() == PdsAck.REQUEST_CLEAR ? " clear?" : "");
    }
}
