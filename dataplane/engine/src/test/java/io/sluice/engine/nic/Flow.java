package io.sluice.engine.nic;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.sluice.engine.nic.uet.Profile;
import io.sluice.engine.nic.verbs.Access;
import io.sluice.engine.nic.verbs.Completion;
import io.sluice.engine.nic.verbs.MemoryRegion;
import io.sluice.engine.nic.verbs.Operation;
import io.sluice.engine.nic.verbs.Service;
import io.sluice.engine.nic.verbs.Status;
import io.sluice.engine.nic.verbs.WorkRequest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import org.agrona.BitUtil;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * The work that one queue pair of a {@link FaultRun} posts, and a model of what must come of it. The model knows the verbs
 * and nothing of the wire. Each request has a range of its own, with a guard after it, in both ends' memory.
 */
final class Flow {
    private static final int GUARD = 8;

    /** Atomics of ordered services share the word at the start, so that their order shows. */
    private static final int SHARED_WORD = 0;

    final List<Job> jobs = new ArrayList<>();

    /** The statuses with which the first failed request may end, beside any that was planned for it. */
    final Set<Status> excuses = EnumSet.noneOf(Status.class);

    private final FaultRun.Rules rules;
    private final Service service;
    private final boolean hasData;

    /** Unordered Ultra Ethernet also mixes in sends that the target fetches later, and tags. */
    private final WorkRequest.Handshake handshake;

    private final boolean tagged;
    private final Side local;
    private final Side remote;
    private final List<Job> messages = new ArrayList<>();
    private final List<Integer> buffers = new ArrayList<>();
    private final int longest;
    private long sharedWord;
    private int posted;
    private int lastEnded = -1;
    private int received;
    private int lastReceived = -1;
    private Status firstError;

    static final class Job {
        int index;
        Operation operation;
        int at;
        int length;
        Integer immediate;
        boolean signalled;
        long operand;
        long compare;
        long original;
        int word;
        FaultRun.Mishap mishap = FaultRun.Mishap.NONE;
        Status outcome;
        int deliveries;

        boolean isAtomic() {
            return operation == Operation.FETCH_ADD || operation == Operation.COMPARE_SWAP;
        }

        long result() {
            return operation == Operation.FETCH_ADD ? original + operand : original == compare ? operand : original;
        }

        @Override
        public String toString() {
            return "request %d, %s of %d bytes".formatted(index, operation, length);
        }
    }

    /** One end's memory, with a copy of how it began. */
    private record Side(UnsafeBuffer now, UnsafeBuffer before, MemoryRegion region, MemoryRegion closed) {
        static Side of(Nic nic, int bytes, SplittableRandom random) {
            byte[] contents = new byte[bytes];
            random.nextBytes(contents);
            var now = new UnsafeBuffer(contents.clone());
            return new Side(
                    now,
                    new UnsafeBuffer(contents),
                    nic.memory().register(now, Access.ALL),
                    nic.memory().register(now, Set.of(Access.LOCAL_WRITE)));
        }
    }

    Flow(FaultRun.Rules rules, Nic from, Nic to, int mtu, SplittableRandom random) {
        this.rules = rules;
        service = rules.service();
        hasData = !from.config().headersOnly();
        boolean isFree = !rules.ordered() && (service == Service.RUD || service == Service.ROD);
        boolean isHpc = from.config().uet().profile() == Profile.HPC;
        handshake = !isFree
                ? WorkRequest.Handshake.NONE
                : isHpc ? WorkRequest.Handshake.RENDEZVOUS : WorkRequest.Handshake.DEFERRABLE;
        tagged = isFree && random.nextBoolean();
        int at = 2 * GUARD;
        for (int count = random.nextInt(1, 30); jobs.size() < count; ) {
            Job job = plan(random, mtu, jobs.size() == count - 1);
            job.at = at;
            at += BitUtil.align(job.length, GUARD) + GUARD;
        }
        longest = jobs.stream().mapToInt(job -> job.length).max().orElseThrow();
        // Where messages may be lost, any may land in any buffer. A datagram may come twice.
        for (int i = 0; i < messages.size() * (service.isDatagram() ? 2 : 1); i++) {
            buffers.add(fillsInOrder() ? messages.get(i).at : at);
            at += fillsInOrder() ? 0 : BitUtil.align(longest, GUARD) + GUARD;
        }
        local = Side.of(from, at, random);
        remote = Side.of(to, at, random);
        sharedWord = remote.before.getLong(SHARED_WORD, LITTLE_ENDIAN);
        for (Job job : jobs) {
            if (job.isAtomic()) {
                job.word = rules.ordered() ? SHARED_WORD : job.at;
                job.original = rules.ordered() ? sharedWord : remote.before.getLong(job.at, LITTLE_ENDIAN);
                job.compare = random.nextInt(4) == 0 ? random.nextLong() : job.original;
                sharedWord = job.result();
            }
        }
    }

    int bufferCount() {
        return buffers.size();
    }

    WorkRequest buffer(int index) {
        int length = fillsInOrder() ? messages.get(index).length : longest;
        boolean isShort = fillsInOrder() && messages.get(index).mishap == FaultRun.Mishap.SHORT_BUFFER;
        var buffer = new WorkRequest()
                .receive(remote.region, buffers.get(index), length - (isShort ? 1 : 0))
                .id(index);
        return tagged && messages.get(index).operation == Operation.SEND
                ? buffer.tag(messages.get(index).index)
                : buffer;
    }

    /** False for the buffers that a planned mishap withholds. */
    boolean getsBuffer(int index) {
        return messages.stream().limit(index + 1L).noneMatch(job -> job.mishap == FaultRun.Mishap.NO_BUFFER);
    }

    WorkRequest request(Job job) {
        posted++;
        int key = switch (job.mishap) {
            case BAD_KEY -> remote.region.key() ^ 0x80;
            case NO_RIGHT -> remote.closed.key();
            default -> remote.region.key();
        };
        long end = remote.region.length() - job.length + (job.isAtomic() ? Long.BYTES : 1);
        long address = remote.region.address()
                + (job.mishap == FaultRun.Mishap.BAD_RANGE ? end : job.isAtomic() ? job.word : job.at);
        var request = new WorkRequest();
        switch (job.operation) {
            case SEND -> request.send(local.region, job.at, job.length);
            case WRITE -> request.write(local.region, job.at, job.length, address, key);
            case READ -> request.read(local.region, job.at, job.length, address, key);
            case FETCH_ADD -> request.fetchAdd(local.region, job.at, address, key, job.operand);
            default -> request.compareSwap(local.region, job.at, address, key, job.compare, job.operand);
        }
        if (job.operation == Operation.SEND && job.index % 3 != 0) {
            request.handshake(handshake);
        }
        if (job.operation == Operation.SEND && tagged) {
            request.tag(job.index);
        }
        if (job.immediate != null) {
            request.immediate(job.immediate);
        }
        return job.signalled ? request.id(job.index) : request.id(job.index).unsignalled();
    }

    boolean isDone() {
        return posted == jobs.size() && jobs.stream().allMatch(job -> job.outcome != null || !job.signalled);
    }

    /** The status of the first request that failed; null if none has. */
    Status firstError() {
        return firstError;
    }

    void onSent(Completion done) {
        Job job = jobs.get((int) done.id());
        Status status = done.status();
        require(job.outcome == null, job, "completed twice");
        require(done.operation() == job.operation, job, "completed as another operation");
        if (rules.ordered()) {
            require(job.index > lastEnded, job, "completed out of order");
            for (Job skipped : jobs.subList(lastEnded + 1, job.index)) {
                require(!skipped.signalled && firstError == null, skipped, "never completed");
                succeed(skipped);
            }
            lastEnded = job.index;
        }
        if (status == Status.SUCCESS) {
            require(job.signalled && done.length() == job.length, job, "completed unasked, or with the wrong length");
            require(firstError == null || !rules.ordered(), job, "succeeded after an error");
            succeed(job);
            return;
        }
        boolean isRight = firstError == null
                ? status == job.mishap.status || excuses.contains(status)
                : status == Status.WR_FLUSH_ERR || !rules.ordered();
        require(isRight, job, "ended with " + status);
        firstError = firstError == null ? status : firstError;
        job.outcome = status;
    }

    void onReceived(Completion done) {
        require(done.id() == received++ || !rules.ordered(), done.id(), "is a buffer out of its turn");
        if (done.status() != Status.SUCCESS) {
            boolean isShort = fillsInOrder() && messages.get((int) done.id()).mishap == FaultRun.Mishap.SHORT_BUFFER;
            require(
                    done.status() == Status.WR_FLUSH_ERR || (isShort && done.status() == Status.LOC_LEN_ERR),
                    done.id(),
                    "ended with " + done.status());
            return;
        }
        Job job = fillsInOrder() ? messages.get((int) done.id()) : jobs.get(done.immediate());
        boolean isSend = job.operation == Operation.SEND;
        require(job.mishap == FaultRun.Mishap.NONE, job, "was delivered in spite of " + job.mishap);
        require(
                done.operation() == (isSend ? Operation.RECEIVE : Operation.RECEIVE_WRITE),
                job,
                "came as " + done.operation());
        require(done.length() == job.length, job, "came with " + done.length() + " bytes");
        require(
                Objects.equals(done.hasImmediate() ? done.immediate() : null, job.immediate),
                job,
                "has the wrong immediate");
        require(
                matches(remote.now, isSend ? buffers.get((int) done.id()) : job.at, local.before, job),
                job,
                "came changed");
        require(++job.deliveries == 1 || service.isDatagram(), job, "came twice");
        require(job.index > lastReceived || service.isDatagram() || !rules.ordered(), job, "came out of order");
        if (rules.ordered() && service.isReliable()) {
            for (Job earlier : jobs.subList(lastReceived + 1, job.index)) {
                require(
                        earlier.operation != Operation.WRITE || matches(remote.now, earlier.at, local.before, earlier),
                        job,
                        "passed a WRITE");
            }
        }
        lastReceived = job.index;
    }

    /** Checks deliveries, and every byte of both memories. */
    void finish(boolean linkWasClean) {
        for (Job job : messages) {
            boolean isOwed = job.outcome == Status.SUCCESS && (service.isReliable() || linkWasClean);
            require(job.deliveries > 0 || !isOwed, job, "succeeded and never came");
        }
        var localMay = new UnsafeBuffer(local.before.byteArray().clone());
        var remoteMay = new UnsafeBuffer(remote.before.byteArray().clone());
        var words = new HashSet<>(Set.of(remote.before.getLong(SHARED_WORD, LITTLE_ENDIAN)));
        for (Job job : jobs) {
            boolean mayAct = job.mishap == FaultRun.Mishap.NONE || job.mishap.status != Status.REM_ACCESS_ERR;
            if (job.operation == Operation.WRITE && job.outcome == Status.SUCCESS && linkWasClean) {
                require(matches(remote.now, job.at, local.before, job), job, "was never written");
            }
            if (job.operation == Operation.READ && job.mishap == FaultRun.Mishap.BAD_RANGE) {
                // A READ that fails leaves its buffer undefined.
                localMay.putBytes(job.at, local.now, job.at, job.length);
            } else if (mayAct && job.isAtomic()) {
                localMay.putLong(job.at, job.original, LITTLE_ENDIAN);
                remoteMay.putLong(
                        job.word,
                        rules.ordered() ? remote.now.getLong(job.word, LITTLE_ENDIAN) : job.result(),
                        LITTLE_ENDIAN);
                if (job.outcome == Status.SUCCESS) {
                    words.clear();
                    require(
                            rules.ordered() || remote.now.getLong(job.word, LITTLE_ENDIAN) == job.result(),
                            job,
                            "did not act once");
                }
                words.add(job.result());
            } else if (mayAct && job.operation == Operation.READ) {
                localMay.putBytes(job.at, remote.before, job.at, job.length);
            } else if (mayAct) {
                remoteMay.putBytes(
                        job.at,
                        local.before,
                        job.at,
                        job.length - (job.mishap == FaultRun.Mishap.SHORT_BUFFER ? 1 : 0));
            }
        }
        require(
                !rules.ordered() || words.contains(remote.now.getLong(SHARED_WORD, LITTLE_ENDIAN)),
                "an atomic",
                "did not act once");
        if (!fillsInOrder()) {
            buffers.forEach(at -> remoteMay.putBytes(at, remote.now, at, longest));
        }
        requireOnly(local, localMay);
        requireOnly(remote, remoteMay);
    }

    private boolean fillsInOrder() {
        return service.isReliable() && rules.ordered();
    }

    private Job plan(SplittableRandom random, int mtu, boolean isLast) {
        var job = new Job();
        job.index = jobs.size();
        job.operation = rules.operations().get(random.nextInt(rules.operations().size()));
        int length = switch (random.nextInt(6)) {
            case 0 -> random.nextInt(9);
            case 1, 2 -> random.nextInt(1, 5) * mtu + random.nextInt(-1, 2);
            case 3 -> random.nextInt(24 * mtu);
            default -> random.nextInt(2 * mtu);
        };
        job.length = job.isAtomic() ? Long.BYTES : service.isDatagram() ? length % (mtu + 1) : length;
        job.operand = random.nextLong();
        job.signalled = isLast || !rules.ordered() || random.nextInt(4) > 0;
        boolean isSend = job.operation == Operation.SEND;
        boolean mayHaveImmediate = isSend
                || (job.operation == Operation.WRITE && rules.operations().contains(Operation.SEND));
        // Where buffers are not filled in order, the immediate says which message has come.
        if (mayHaveImmediate && ((isSend && !fillsInOrder()) || random.nextInt(3) == 0)) {
            job.immediate = fillsInOrder() ? random.nextInt() : job.index;
        }
        if (isSend || job.immediate != null) {
            messages.add(job);
        }
        jobs.add(job);
        return job;
    }

    private void succeed(Job job) {
        job.outcome = Status.SUCCESS;
        require(job.mishap == FaultRun.Mishap.NONE, job, "succeeded in spite of " + job.mishap);
        if (job.isAtomic()) {
            require(local.now.getLong(job.at, LITTLE_ENDIAN) == job.original, job, "fetched the wrong value");
        } else if (job.operation == Operation.READ) {
            require(matches(local.now, job.at, remote.before, job), job, "read the wrong bytes");
        } else if (job.operation == Operation.WRITE && service.isReliable()) {
            require(matches(remote.now, job.at, local.before, job), job, "completed before it was written");
        }
    }

    private boolean matches(UnsafeBuffer copy, int at, UnsafeBuffer source, Job job) {
        return !hasData
                || Arrays.equals(
                        copy.byteArray(), at, at + job.length, source.byteArray(), job.at, job.at + job.length);
    }

    private static void requireOnly(Side side, UnsafeBuffer may) {
        byte[] now = side.now.byteArray();
        if (!Arrays.equals(now, may.byteArray())) {
            for (int at = 0; at < now.length; at++) {
                if (now[at] != may.getByte(at) && now[at] != side.before.getByte(at)) {
                    throw new AssertionError("byte " + at + " has a value that no request gave it");
                }
            }
        }
    }

    private static void require(boolean holds, Object subject, String otherwise) {
        if (!holds) {
            throw new AssertionError(subject + " " + otherwise);
        }
    }
}
