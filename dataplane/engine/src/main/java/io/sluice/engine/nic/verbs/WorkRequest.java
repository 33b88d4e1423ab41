package io.sluice.engine.nic.verbs;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One piece of work for a queue pair. Posting copies it, so one can be filled again and again. Start with {@link #send},
 * {@link #write}, {@link #read}, an atomic or {@link #receive}, each of which clears all that was set before.
 */
public final class WorkRequest {
    /** In place of a destination: the peer that the queue pair is connected to. */
    public static final int CONNECTED = -1;

    private Operation operation = Operation.SEND;
    private long id;
    private @Nullable MemoryRegion region;
    private long offset;
    private long length;
    private long remoteAddress;
    private int remoteKey;
    private long operand;
    private long compare;
    private boolean hasImmediate;
    private int immediate;
    private boolean signalled;
    private int destination;

    public WorkRequest send(MemoryRegion from, long at, long bytes) {
        return start(Operation.SEND, from, at, bytes).remote(0, 0);
    }

    public WorkRequest write(MemoryRegion from, long at, long bytes, long toAddress, int key) {
        return start(Operation.WRITE, from, at, bytes).remote(toAddress, key);
    }

    public WorkRequest read(MemoryRegion into, long at, long bytes, long fromAddress, int key) {
        return start(Operation.READ, into, at, bytes).remote(fromAddress, key);
    }

    /** Adds to a remote word, and stores its old value in the local region. */
    public WorkRequest fetchAdd(MemoryRegion result, long at, long address, int key, long add) {
        start(Operation.FETCH_ADD, result, at, Long.BYTES).remote(address, key).operand = add;
        return this;
    }

    /** Replaces a remote word if it has the value expected, and stores its old value in the local region. */
    public WorkRequest compareSwap(MemoryRegion result, long at, long address, int key, long expected, long swap) {
        start(Operation.COMPARE_SWAP, result, at, Long.BYTES).remote(address, key).operand = swap;
        compare = expected;
        return this;
    }

    /** A buffer for one incoming message. Unlike in libibverbs, a datagram's needs no room for a GRH. */
    public WorkRequest receive(MemoryRegion into, long at, long bytes) {
        return start(Operation.RECEIVE, into, at, bytes).remote(0, 0);
    }

    /** A number of the caller's, which comes back in the completion. */
    public WorkRequest id(long value) {
        id = value;
        return this;
    }

    /** Immediate data for a SEND or a WRITE, which the peer's completion shows. */
    public WorkRequest immediate(int value) {
        hasImmediate = true;
        immediate = value;
        return this;
    }

    /** No completion unless it fails. */
    public WorkRequest unsignalled() {
        signalled = false;
        return this;
    }

    /** Where it goes, on a queue pair that needs no connection: an entry of the NIC's {@link AddressBook}. */
    public WorkRequest to(int entry) {
        destination = entry;
        return this;
    }

    public void copyFrom(WorkRequest other) {
        operation = other.operation;
        id = other.id;
        region = other.region;
        offset = other.offset;
        length = other.length;
        remoteAddress = other.remoteAddress;
        remoteKey = other.remoteKey;
        operand = other.operand;
        compare = other.compare;
        hasImmediate = other.hasImmediate;
        immediate = other.immediate;
        signalled = other.signalled;
        destination = other.destination;
    }

    public Operation operation() {
        return operation;
    }

    public long id() {
        return id;
    }

    public MemoryRegion region() {
        return Objects.requireNonNull(region, "the work request has not been filled in");
    }

    public long offset() {
        return offset;
    }

    public long length() {
        return length;
    }

    public long remoteAddress() {
        return remoteAddress;
    }

    public int remoteKey() {
        return remoteKey;
    }

    /** What an atomic adds or swaps in. */
    public long operand() {
        return operand;
    }

    public long compare() {
        return compare;
    }

    public boolean hasImmediate() {
        return hasImmediate;
    }

    public int immediate() {
        return immediate;
    }

    public boolean isSignalled() {
        return signalled;
    }

    public int destination() {
        return destination;
    }

    /** Whether its local range lies in its region, and may be written if the operation does that. */
    public boolean isLocallyAllowed() {
        boolean onlyReads = operation == Operation.SEND || operation == Operation.WRITE;
        return region().holds(offset, length) && (onlyReads || region().allows(Access.LOCAL_WRITE));
    }

    private WorkRequest start(Operation kind, MemoryRegion local, long at, long bytes) {
        operation = kind;
        id = 0;
        region = local;
        offset = at;
        length = bytes;
        operand = 0;
        compare = 0;
        hasImmediate = false;
        immediate = 0;
        signalled = true;
        destination = CONNECTED;
        return this;
    }

    private WorkRequest remote(long address, int key) {
        remoteAddress = address;
        remoteKey = key;
        return this;
    }
}
