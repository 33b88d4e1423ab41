package io.sluice.engine.nic.uet;

import static io.sluice.engine.nic.uet.Talk.MTU;
import static io.sluice.engine.nic.uet.Talk.US;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.sluice.codec.uet.PdsRequest;
import io.sluice.codec.uet.ReturnCode;
import io.sluice.codec.uet.SesAtomic;
import io.sluice.codec.uet.SesStandardRequest;
import io.sluice.engine.nic.TwoNics;
import io.sluice.engine.nic.verbs.Access;
import io.sluice.engine.nic.verbs.Operation;
import io.sluice.engine.nic.verbs.QueuePairConfig;
import io.sluice.engine.nic.verbs.Service;
import io.sluice.engine.nic.verbs.Status;
import io.sluice.engine.nic.verbs.WorkRequest;
import io.sluice.engine.nic.verbs.WorkRequest.Handshake;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SemanticsTest {
    @Test
    void eachCheckHasItsReturnCode() {
        try (Talk talk = Talk.of(Service.RUD)) {
            var b = talk.b;
            var config = QueuePairConfig.of(Service.RUD, b.queue);
            var readOnly = b.nic.memory().register(b.memory, Set.of(Access.REMOTE_READ));
            var failed = b.nic.createQueuePair(config);
            failed.fail();
            byte[] before = b.bytes(0, b.memory.capacity());

            assertThat(code(talk, write(talk, b.region.address(), b.region.key() + 1)))
                    .isEqualTo(ReturnCode.BAD_MKEY);
            assertThat(code(talk, write(talk, b.region.address() - 1, b.region.key())))
                    .isEqualTo(ReturnCode.BAD_ADDR);
            assertThat(code(talk, write(talk, b.region.address() + b.region.length() - 2 * MTU, b.region.key())))
                    .isEqualTo(ReturnCode.BAD_ADDR);
            assertThat(code(talk, write(talk, readOnly.address(), readOnly.key())))
                    .isEqualTo(ReturnCode.PERM_VIOLATION);
            assertThat(code(
                            talk,
                            to(talk, b.nic.createQueuePair(config.withJobId(8)).number())))
                    .isEqualTo(ReturnCode.BAD_JOB_ID);
            assertThat(code(talk, to(talk, 0x777_001))).isEqualTo(ReturnCode.BAD_PID);
            assertThat(code(talk, to(talk, b.pair.number() + 100))).isEqualTo(ReturnCode.BAD_INDEX);
            assertThat(code(talk, to(talk, failed.number()))).isEqualTo(ReturnCode.DISABLED);
            assertThat(code(talk, talk.fetchAdd(4, 1))).isEqualTo(ReturnCode.AMO_UNALIGNED);
            assertThat(code(talk, atomic(talk, 16, SesAtomic.SUM, SesAtomic.TYPE_INT128)))
                    .isEqualTo(ReturnCode.AMO_UNSUPPORTED_DT);
            assertThat(code(talk, atomic(talk, 4, SesAtomic.BXOR, SesAtomic.TYPE_FLOAT)))
                    .isEqualTo(ReturnCode.AMO_UNSUPPORTED_OP);
            assertThat(code(talk, atomic(talk, 6, SesAtomic.SUM, SesAtomic.TYPE_INT32)))
                    .isEqualTo(ReturnCode.AMO_UNSUPPORTED_SIZE);

            assertThat(b.bytes(0, before.length)).isEqualTo(before);
            assertThat(code(talk, talk.write(0, 4))).isEqualTo(ReturnCode.OK);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "write,true,true,true",
        "short send,true,true,true",
        "atomic,true,true,true",
        "long send,false,true,true",
        "read,false,true,true",
        "fetch,false,true,true",
        "tagged,false,true,true",
        "rendezvous,false,false,true",
        "tagged atomic,false,false,true"
    })
    void aProfileLimitsBothEnds(String kind, boolean base, boolean full, boolean hpc) {
        Map.of(Profile.AI_BASE, base, Profile.AI_FULL, full, Profile.HPC, hpc).forEach((profile, allowed) -> {
            assertThat(attempt(kind, profile, Profile.HPC))
                    .as("started by %s", profile)
                    .isIn(allowed ? Set.of(Status.SUCCESS) : Set.of(Status.LOC_QP_OP_ERR, Status.LOC_LEN_ERR));
            assertThat(attempt(kind, Profile.HPC, profile))
                    .as("accepted by %s", profile)
                    .isEqualTo(allowed ? Status.SUCCESS : Status.REM_INV_REQ_ERR);
        });
    }

    @Test
    void onlyHpcHasRudiAndWildcards() {
        try (Talk talk = Talk.of(Service.RUD, uet -> uet.withProfile(Profile.AI_FULL))) {
            talk.b.post(talk.receive(0, 4).tag(1).ignoring(1));

            assertThat(talk.b.done()).extracting(Talk.Done::status).containsExactly(Status.LOC_QP_OP_ERR);
            assertThatThrownBy(() -> talk.a.nic.createQueuePair(QueuePairConfig.of(Service.RUDI, talk.a.queue)))
                    .hasMessageContaining("HPC");
        }
    }

    @Test
    void aTagTakesTheOldestBufferThatMatches() {
        try (Talk talk = Talk.of(Service.RUD)) {
            talk.b.post(talk.receive(0, 8).id(1));
            talk.b.post(talk.receive(0, 8).id(2).tag(0x21));
            talk.b.post(talk.receive(0, 8).id(3).tag(0x10).ignoring(0xF));
            talk.b.post(talk.receive(0, 8).id(4).tag(0x12));
            Stream.of(talk.send(0, 8).tag(0x12), talk.send(0, 8).tag(0x12), talk.send(0, 8))
                    .forEach(talk::finish);

            assertThat(talk.b.done())
                    .extracting(Talk.Done::id, Talk.Done::tag)
                    .containsExactly(tuple(3L, 0x12L), tuple(4L, 0x12L), tuple(1L, 0L));
        }
    }

    @Test
    void aSendWaitsForABufferOrIsRefused() {
        try (Talk talk = Talk.of(Service.RUD)) {
            talk.a.post(talk.send(0, 8));
            talk.run(500);
            assertThat(talk.a.done()).isEmpty();
            talk.b.post(talk.receive(0, 8));
            talk.run(10);
            assertThat(talk.a.done()).extracting(Talk.Done::status).containsExactly(Status.SUCCESS);
        }
        try (Talk talk = Talk.of(Service.RUD, uet -> uet.withWaitsForBuffers(false))) {
            assertThat(code(talk, talk.send(0, 8))).isEqualTo(ReturnCode.NO_MATCH);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"DEFERRABLE", "RENDEZVOUS"})
    void anUnexpectedSendStopsAndIsFetchedLater(Handshake handshake) {
        try (Talk talk = able(handshake)) {
            talk.a.post(talk.send(0, 200 * MTU).tag(7).handshake(handshake).id(1));
            assertThat(talk.finish(talk.write(0, 0).id(2)).id())
                    .as("later work passes it")
                    .isEqualTo(2);
            assertThat(talk.a.count("uet_tx_requests")).isLessThan(60);
            assertThat(talk.run(2000))
                    .as("its PDC stays open")
                    .contains("a noop")
                    .doesNotContain("a close");

            talk.b.post(talk.receive(0, 200 * MTU).tag(7));
            talk.run(100);
            assertThat(talk.b.done())
                    .containsExactly(new Talk.Done(0, Operation.RECEIVE, Status.SUCCESS, 200 * MTU, ReturnCode.OK, 7));
            assertThat(talk.a.done()).extracting(Talk.Done::status).containsExactly(Status.SUCCESS);
            assertThat(talk.b.bytes(0, 200 * MTU)).isEqualTo(talk.a.bytes(0, 200 * MTU));
        }
    }

    @Test
    void anExpectedRendezvousIsReadFromWhereItsPushEnded() {
        try (Talk talk = able(Handshake.RENDEZVOUS)) {
            talk.b.post(talk.receive(0, 20 * MTU));
            talk.finish(talk.send(0, 20 * MTU).handshake(Handshake.RENDEZVOUS));

            assertThat(talk.b.count("uet_tx_requests")).as("packets read").isEqualTo(4);
            assertThat(talk.b.bytes(0, 20 * MTU)).isEqualTo(talk.a.bytes(0, 20 * MTU));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"DEFERRABLE", "RENDEZVOUS"})
    void anotherJobCannotFetchASend(Handshake handshake) {
        Profile profile = handshake == Handshake.DEFERRABLE ? Profile.AI_FULL : Profile.HPC;
        try (Talk talk = Talk.of(Service.RUD, uet -> uet.withProfile(profile).withCrc(false))) {
            var other = talk.a.nic.createQueuePair(
                    QueuePairConfig.of(Service.RUD, talk.a.queue).withJobId(7));
            byte[] before = talk.b.bytes(0, 8);
            talk.a.post(talk.send(0, 8).handshake(handshake));
            talk.run(50);
            talk.once("b RUD", frame -> {
                var header = new SesStandardRequest();
                header.wrap(frame.buffer(), frame.layout().rdmaOffset() + PdsRequest.LENGTH, frame.bytes().length);
                header.jobId(7).resourceIndex(other.number());
                return frame;
            });
            talk.b.post(talk.receive(0, 8));
            talk.run(50);

            assertThat(talk.a.count("uet_rx_refused")).isOne();
            assertThat(talk.b.bytes(0, 8)).isEqualTo(before);
        }
    }

    @ParameterizedTest
    @CsvSource({"0,0", "7,1"})
    void aSendWithoutABufferHoldsUpOnlyItsOwnJob(int job, int arrived) {
        try (Talk talk = Talk.of(Service.RUD)) {
            var near = talk.a.nic.createQueuePair(
                    QueuePairConfig.of(Service.RUD, talk.a.queue).withJobId(job));
            var far = talk.b.nic.createQueuePair(
                    QueuePairConfig.of(Service.RUD, talk.b.queue).withJobId(job));
            far.post(talk.receive(0, 8));
            talk.a.post(talk.send(0, 8));
            near.post(talk.send(0, 8).to(talk.a.nic.addressBook().add(TwoNics.address(talk.b.nic), far.number(), 0)));
            talk.run(200);
            assertThat(talk.b.done()).hasSize(arrived);

            talk.b.post(talk.receive(0, 8));
            talk.run(50);
            assertThat(talk.b.done()).hasSize(2 - arrived);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "DEFERRABLE,short",
        "RENDEZVOUS,short",
        "DEFERRABLE,closed",
        "RENDEZVOUS,closed",
        "DEFERRABLE,failed",
        "RENDEZVOUS,failed"
    })
    void aSendThatWillNeverBeFetchedIsCancelled(Handshake handshake, String why) {
        try (Talk talk = able(handshake)) {
            talk.a.post(talk.send(0, 100 * MTU).handshake(handshake));
            talk.run(50);
            if (!why.equals("closed")) {
                talk.b.post(talk.receive(0, why.equals("short") ? MTU : 100 * MTU));
            }
            if (!why.equals("short")) {
                talk.b.pair.close();
            }
            talk.run(2000);

            assertThat(talk.a.done()).extracting(Talk.Done::code).containsExactly(ReturnCode.CANCELLED);
            assertThat(talk.a.count("uet_pdcs") + talk.b.count("uet_pdcs")).isZero();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void dataIsPlacedAsItComesAndCompletesInOrderOnRequest(boolean inOrder) {
        try (Talk talk = new Talk(Service.RUD, nic -> nic, pair -> pair.withInOrder(inOrder))) {
            talk.finish(talk.write(0, 0));
            talk.b.post(talk.receive(0, 8));
            talk.b.post(talk.receive(0, 8));
            talk.lose("a RUD");
            talk.a.post(talk.send(0, 1).id(1));
            talk.a.post(talk.write(MTU, MTU).id(2));
            talk.a.post(talk.send(0, 2).id(3));
            talk.link.runFor(5 * US);
            assertThat(talk.b.bytes(MTU, MTU)).isEqualTo(talk.a.bytes(MTU, MTU));

            talk.run(50);
            assertThat(talk.a.done())
                    .extracting(Talk.Done::id)
                    .isEqualTo(inOrder ? List.of(1L, 2L, 3L) : List.of(2L, 3L, 1L));
            assertThat(talk.b.done())
                    .extracting(Talk.Done::length)
                    .isEqualTo(inOrder ? List.of(1L, 2L) : List.of(2L, 1L));
        }
    }

    @Test
    void aSmallReadRidesInItsAck() {
        try (Talk talk = Talk.of(Service.RUD)) {
            talk.finish(talk.read(0, 16));
            assertThat(talk.b.count("uet_tx_requests")).isZero();
            talk.finish(talk.read(16, 17));
            assertThat(talk.b.count("uet_tx_requests")).isOne();
            assertThat(talk.a.bytes(0, 33)).isEqualTo(talk.b.bytes(0, 33));
        }
    }

    @Test
    void anAtomicCombinesVectorsAndATaggedOneActsOnItsBuffer() {
        try (Talk talk = Talk.of(Service.RUD)) {
            for (int i = 0; i < 4; i++) {
                talk.a.memory.putFloat(4 * i, i, LITTLE_ENDIAN);
                talk.b.memory.putFloat(4 * i, 0.5f, LITTLE_ENDIAN);
            }
            talk.finish(atomic(talk, 12, SesAtomic.SUM, SesAtomic.TYPE_FLOAT));
            talk.b.post(talk.receive(12, 4).tag(3));
            talk.finish(atomic(talk, 4, SesAtomic.PROD, SesAtomic.TYPE_FLOAT)
                    .fetching(Float.floatToIntBits(6), 0)
                    .tag(3));

            assertThat(IntStream.range(0, 4).mapToObj(i -> talk.b.memory.getFloat(4 * i, LITTLE_ENDIAN)))
                    .containsExactly(0.5f, 1.5f, 2.5f, 3f);
            assertThat(talk.a.memory.getFloat(0, LITTLE_ENDIAN)).isEqualTo(0.5f);
            assertThat(talk.b.done()).hasSize(1);
        }
    }

    @Test
    void memoryThatIsDeregisteredMidwayIsNotTouchedAgain() {
        try (Talk talk = Talk.of(Service.RUD)) {
            talk.b.post(talk.receive(0, 200 * MTU));
            byte[] tail = talk.b.bytes(150 * MTU, MTU);
            talk.link.after(8 * US, () -> talk.a.nic.memory().deregister(talk.a.region));

            assertThat(talk.finish(talk.send(0, 200 * MTU)).status()).isEqualTo(Status.LOC_PROT_ERR);
            assertThat(talk.b.done()).extracting(Talk.Done::code).containsExactly(ReturnCode.INITIATOR_ERROR);
            assertThat(talk.b.bytes(150 * MTU, MTU)).isEqualTo(tail);
        }
    }

    @Test
    void rudiAndUudRefuseWhatTheyCannotCarry() {
        try (Talk rudi = Talk.of(Service.RUDI);
                Talk uud = Talk.of(Service.UUD)) {
            assertThat(Stream.of(
                            rudi.finish(rudi.fetchAdd(0, 1)),
                            rudi.finish(rudi.send(0, 1)),
                            rudi.finish(rudi.write(0, 1).immediate(1)),
                            uud.finish(uud.write(0, 1))))
                    .allMatch(done -> done.status() == Status.LOC_QP_OP_ERR);
            assertThat(uud.finish(uud.send(0, MTU + 1)).status()).isEqualTo(Status.LOC_LEN_ERR);
        }
    }

    private static Status attempt(String kind, Profile initiator, Profile target) {
        try (Talk talk = new Talk(
                Service.RUD,
                nic -> nic.withUet(nic.uet().withProfile((nic.mac() & 1) == 1 ? initiator : target)),
                pair -> pair)) {
            talk.b.post(talk.receive(0, 2 * MTU));
            talk.b.post(talk.receive(0, 2 * MTU).tag(1));
            return talk.finish(
                            switch (kind) {
                                case "write" -> talk.write(0, 2 * MTU);
                                case "short send" -> talk.send(0, MTU);
                                case "long send" -> talk.send(0, MTU + 1);
                                case "atomic" -> atomic(talk, 8, SesAtomic.MAX, SesAtomic.TYPE_INT8);
                                case "tagged atomic" ->
                                    atomic(talk, 8, SesAtomic.MAX, SesAtomic.TYPE_INT8)
                                            .tag(1);
                                case "read" -> talk.read(0, 8);
                                case "fetch" -> talk.fetchAdd(0, 1);
                                case "tagged" -> talk.send(0, 8).tag(1);
                                default -> talk.send(0, 8).handshake(Handshake.RENDEZVOUS);
                            })
                    .status();
        }
    }

    private static Talk able(Handshake handshake) {
        Profile profile = handshake == Handshake.DEFERRABLE ? Profile.AI_FULL : Profile.HPC;
        return new Talk(
                Service.RUD, nic -> nic.withUet(nic.uet().withProfile(profile)), pair -> pair.withInOrder(false));
    }

    private static int code(Talk talk, WorkRequest request) {
        var done = talk.finish(request);
        assertThat(done.status() == Status.SUCCESS).isEqualTo(done.code() == ReturnCode.OK);
        return done.code();
    }

    private static WorkRequest write(Talk talk, long address, int key) {
        return new WorkRequest().write(talk.a.region, 0, 3 * MTU, address, key).to(0);
    }

    private static WorkRequest to(Talk talk, int number) {
        return talk.write(0, 4).to(talk.a.nic.addressBook().add(TwoNics.address(talk.b.nic), number, 0));
    }

    private static WorkRequest atomic(Talk talk, int bytes, int opcode, int type) {
        return new WorkRequest()
                .atomic(talk.a.region, 0, bytes, talk.b.region.address(), talk.b.region.key(), opcode, type)
                .to(0);
    }
}
