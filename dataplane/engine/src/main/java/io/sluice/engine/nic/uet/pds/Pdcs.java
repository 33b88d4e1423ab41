package io.sluice.engine.nic.uet.pds;

import io.sluice.codec.uet.NackCode;
import io.sluice.codec.uet.PdsRequest;
import io.sluice.congestion.random.SeededRandom;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.DropReason;
import io.sluice.engine.nic.uet.PdcConfig;
import io.sluice.engine.nic.uet.UetCounter;
import io.sluice.engine.nic.verbs.Service;
import io.sluice.engine.table.BoundedTable;
import io.sluice.engine.table.Chain;
import io.sluice.engine.table.Entry;
import java.util.Objects;
import org.agrona.collections.Int2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** A NIC's packet delivery contexts. It opens, finds and recycles them, within a bound for each role. */
final class Pdcs {
    private static final int LAST_ID = 0xFFFF;

    /** Marks the keys of PDCs that this NIC opened. The others' keys have a peer's PDC ID there, which is never 0. */
    private static final int KEY_SHIFT = 16;

    private final Delivery pds;
    private final PdcConfig config;
    private final Int2ObjectHashMap<Pdc> byId = new Int2ObjectHashMap<>();
    private final BoundedTable<Row> byPeer;
    private final Chain<Pdc> spare = new Chain<>();
    private final Chain<Message> waiting = new Chain<>();

    private int lastId;
    private int initiators;
    private int targets;
    private long nextSweepPs;

    private static final class Row extends Entry {
        @Nullable
        Pdc pdc;
    }

    Pdcs(Delivery pds) {
        this.pds = pds;
        config = pds.config.pdcs();
        SeededRandom random = pds.adapter.random();
        byPeer = new BoundedTable<>(3 * config.most(), random.nextLong(), Row::new);
        lastId = config.firstId() == 0 ? (int) random.nextLong() & LAST_ID : config.firstId() - 1;
        nextSweepPs = pds.adapter.nowPs();
    }

    /** Queues a message on its PDC, or until one can be opened. */
    void submit(Message message) {
        if (!waiting.isEmpty() || !place(message)) {
            pds.count(UetCounter.PDC_WAITS);
            waiting.add(message);
            if (waiting.size() == 1) {
                hurry(true);
            }
        }
    }

    /** Whether messages wait for a PDC, so that none should stay open idle. */
    boolean isCrowded() {
        return !waiting.isEmpty();
    }

    boolean acceptsNoMore() {
        return targets == config.most();
    }

    /** The PDC with this ID, if it is with this peer. */
    @Nullable
    Pdc find(int id, Ends ends) {
        Pdc pdc = byId.get(id);
        return pdc != null && pdc.ends.hasPeerOf(ends) ? pdc : null;
    }

    @Nullable
    Pdc findAccepted(Packet packet, PdsRequest syn) {
        return lookUp(packet.ends, targetKey(packet.ends, syn.sourcePdc(), startOf(syn)));
    }

    /** The PDC that a SYN is for, made if need be; null if the SYN has been answered with a NACK. */
    @Nullable
    Pdc accept(long nowPs, Packet packet, PdsRequest syn, boolean ordered) {
        Pdc pdc = findAccepted(packet, syn);
        if (syn.startPsnOffset() >= config.psnRange()) {
            pds.answers.nack(packet, 0, NackCode.INVALID_SYN, 0);
            return null;
        }
        if (pdc == null && acceptsNoMore()) {
            pds.count(UetCounter.RX_NO_ROOM);
            pds.answers.nack(packet, 0, NackCode.NO_PDC_AVAILABLE, 0);
            if (!Picos.isPending(nextSweepPs, nowPs)) {
                nextSweepPs = nowPs + pds.timing.timeoutPs();
                hurry(false);
            }
            return null;
        }
        if (pdc == null) {
            pdc = openTarget(packet, syn, ordered);
        }
        if (pdc.startPsn != startOf(syn)) {
            pds.answers.nack(packet, 0, NackCode.NEW_START_PSN, pdc.startPsn);
            return null;
        }
        return pdc;
    }

    /** Keeps new messages and SYNs from finding it. */
    void unlist(Pdc pdc) {
        if (pdc.listed) {
            pdc.listed = false;
            byPeer.remove(pdc.ends.high(), pdc.ends.low(), pdc.key);
            if (!pdc.initiator) {
                byPeer.remove(pdc.ends.high(), pdc.ends.low(), targetKey(pdc.ends, pdc.remoteId, pdc.startPsn));
            }
        }
    }

    void free(Pdc pdc) {
        unlist(pdc);
        byId.remove(pdc.id);
        spare.add(pdc);
        pds.counters.add(UetCounter.PDCS, -1);
        initiators -= pdc.initiator ? 1 : 0;
        targets -= pdc.initiator ? 0 : 1;
        for (Message message = waiting.first(); message != null && pdcFor(message) != null; message = waiting.first()) {
            waiting.remove(message);
            place(message);
        }
    }

    void dropFrames() {
        for (Pdc pdc : byId.values()) {
            pdc.inbound.dropFrames(DropReason.STOPPED);
        }
    }

    private boolean place(Message message) {
        Pdc pdc = pdcFor(message);
        if (pdc != null) {
            pdc.send(message);
        }
        return pdc != null;
    }

    private @Nullable Pdc pdcFor(Message message) {
        boolean ordered = message.service == Service.ROD;
        long key = ((long) message.jobId << 1 | (ordered ? 1 : 0)) << KEY_SHIFT;
        Pdc old = lookUp(message.ends, key);
        if (old != null && old.backlog.lifetimePackets() < config.lifetimePackets()) {
            return old;
        }
        if (initiators == config.most()) {
            return null;
        }
        initiators++;
        Integer fixed = config.startPsn();
        Pdc pdc = open(message.ends, true, ordered, fixed != null ? fixed : randomPsn());
        if (old != null) {
            unlist(old);
            old.handOverTo(pdc);
        }
        list(pdc, key);
        return pdc;
    }

    private Pdc openTarget(Packet packet, PdsRequest syn, boolean ordered) {
        targets++;
        // Under TSS the target chooses the first PSN, so that a recorded opening cannot be played again.
        boolean chooses = pds.wire.isSecure();
        Pdc pdc = open(packet.ends, false, ordered, chooses ? randomPsn() : startOf(syn));
        pdc.remoteId = syn.sourcePdc();
        pdc.entropy = packet.entropy;
        if (pdc.startPsn != startOf(syn)) {
            list(pdc, targetKey(pdc.ends, pdc.remoteId, pdc.startPsn));
        }
        list(pdc, targetKey(pdc.ends, pdc.remoteId, startOf(syn)));
        return pdc;
    }

    private Pdc open(Ends ends, boolean initiator, boolean ordered, int startPsn) {
        // IDs go round, so that a late packet seldom finds a new PDC under its old one's.
        do {
            lastId = lastId % LAST_ID + 1;
        } while (byId.containsKey(lastId));
        Pdc recycled = spare.poll();
        Pdc pdc = recycled != null ? recycled : new Pdc(pds);
        byId.put(lastId, pdc);
        pdc.open(lastId, ends, initiator, ordered, startPsn);
        pds.count(UetCounter.PDCS_OPENED);
        pds.count(UetCounter.PDCS);
        return pdc;
    }

    private void list(Pdc pdc, long key) {
        byPeer.remove(pdc.ends.high(), pdc.ends.low(), key);
        Objects.requireNonNull(byPeer.add(pdc.ends.high(), pdc.ends.low(), key)).pdc = pdc;
        pdc.key = key;
        pdc.listed = true;
    }

    private @Nullable Pdc lookUp(Ends ends, long key) {
        Row row = byPeer.get(ends.high(), ends.low(), key);
        return row == null ? null : row.pdc;
    }

    /** Has the PDCs of one role close as soon as they are idle. */
    private void hurry(boolean initiator) {
        for (Pdc pdc : byId.values()) {
            if (pdc.initiator == initiator) {
                pdc.closeSoon();
            }
        }
    }

    /** Under TSS a run must not repeat another's PSNs, even from the same seed, or it would accept that run's packets. */
    private int randomPsn() {
        long fresh = pds.tss == null ? 0 : SeededRandom.mix(pds.tss.nonce());
        return (int) (pds.adapter.random().nextLong() ^ fresh);
    }

    private static int startOf(PdsRequest syn) {
        return syn.psn() - syn.startPsnOffset();
    }

    /** With the first PSN in the key, a peer that has started afresh gets a new PDC and a late SYN disturbs none. */
    private static long targetKey(Ends ends, int remoteId, int startPsn) {
        return (long) startPsn << Integer.SIZE | (long) ends.localDigest() << KEY_SHIFT | remoteId;
    }
}
