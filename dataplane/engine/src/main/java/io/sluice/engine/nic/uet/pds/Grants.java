package io.sluice.engine.nic.uet.pds;

import io.sluice.codec.uet.PdsControl;
import io.sluice.codec.uet.PdsRequest;
import io.sluice.congestion.control.Connection;
import io.sluice.congestion.rccc.Account;
import io.sluice.congestion.rccc.Oversubscription;
import io.sluice.congestion.rccc.RcccReceiver;
import io.sluice.engine.nic.adapter.Adapter;
import io.sluice.engine.nic.adapter.NicConfig;
import io.sluice.engine.nic.uet.RcccConfig;
import io.sluice.engine.nic.uet.Timing;
import io.sluice.engine.nic.uet.UetCounter;
import io.sluice.engine.table.BoundedTable;
import io.sluice.engine.table.Entry;
import io.sluice.engine.timer.Timer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The receiver's side of RCCC: it keeps an account for each sender, and sends their credit as the line allows. */
final class Grants {
    private static final int USUAL_MTU = 4096;

    private final Delivery pds;
    private final RcccReceiver<Client> receiver;
    private final BoundedTable<Client> clients;
    private final Timer turn;
    private final Timer sweep;
    private final Predicate<Client> forgetIfSilent = this::forgetIfSilent;

    /** A congestion context at a peer, and the PDC on which it was last heard. */
    private static final class Client extends Entry {
        final Account<Client> account = new Account<>(this);
        final Ends ends = new Ends();
        int entropy;
        int localId;
        int remoteId;
        long heardAtPs;
    }

    Grants(Delivery pds, RcccConfig config) {
        this.pds = pds;
        Adapter adapter = pds.adapter;
        NicConfig nic = adapter.config();
        Oversubscription fabric = config.oversubscription() == 0
                ? null
                : new Oversubscription(config.oversubscription(), nic.baseRttPs(), adapter.random());
        Connection line = new Connection("credit", nic.port().nominalRateBps(), USUAL_MTU, nic.baseRttPs(), true);
        receiver = new RcccReceiver<>(line, config.grantBytes(), config.lineShare(), fabric);
        clients = new BoundedTable<>(
                2 * pds.config.pdcs().most(), adapter.random().nextLong(), Client::new);
        turn = adapter.timers().create(this::grant);
        sweep = adapter.timers().create(this::sweep);
    }

    /** A request has come, whole or trimmed. */
    void onPacket(long nowPs, Packet packet, PdsRequest request, int localId) {
        Client client = hear(nowPs, packet, request.cccId(), localId, request.sourcePdc());
        if (client == null) {
            return;
        }
        if (packet.trimmed) {
            receiver.onTrimmed(nowPs, client.account, request.creditTarget(), packet.trimmedAtLastHop);
        } else {
            receiver.onPacket(nowPs, client.account, request.creditTarget(), packet.marked);
        }
        schedule(nowPs);
    }

    boolean onRequest(long nowPs, Packet packet, PdsControl request) {
        Client client =
                hear(nowPs, packet, request.cccId(), request.syn() ? 0 : request.destinationPdc(), request.sourcePdc());
        if (client != null) {
            receiver.onRequest(client.account, request.creditTarget());
            schedule(nowPs);
        }
        return client != null;
    }

    private @Nullable Client hear(long nowPs, Packet packet, int cccId, int localId, int remoteId) {
        Client client = clients.get(packet.ends.high(), packet.ends.low(), cccId);
        client = client != null ? client : clients.add(packet.ends.high(), packet.ends.low(), cccId);
        if (client == null) {
            pds.count(UetCounter.RX_NO_ROOM);
            return null;
        }
        client.ends.copyFrom(packet.ends);
        client.entropy = packet.entropy;
        client.localId = localId;
        client.remoteId = remoteId;
        client.heardAtPs = nowPs;
        if (!sweep.isSet()) {
            sweep.set(nowPs + pds.timing.idlePs());
        }
        return client;
    }

    private void schedule(long nowPs) {
        if (receiver.hasWaiting() && !turn.isSet()) {
            turn.set(receiver.nextGrantPs(nowPs));
        }
    }

    private void grant(long nowPs) {
        Account<Client> account = receiver.grant(nowPs);
        if (account != null) {
            Client client = account.sender();
            if (pds.answers.beginControl(
                    client.ends, client.entropy, PdsControl.CREDIT, client.localId, client.remoteId)) {
                pds.count(UetCounter.TX_CREDITS);
                pds.out.control.credit(account.credit());
                pds.sendUrgent();
            }
        }
        schedule(nowPs);
    }

    private void sweep(long nowPs) {
        clients.removeIf(forgetIfSilent);
        if (clients.size() > 0) {
            sweep.set(nowPs + pds.timing.idlePs());
        }
    }

    /** A sender that waits for credit speaks at least once in the longest timeout, and an idle one closes. */
    private boolean forgetIfSilent(Client client) {
        long patiencePs = 2 * Math.max(pds.timing.idlePs(), Timing.backOff(pds.timing.timeoutPs(), Integer.MAX_VALUE));
        boolean silent = pds.adapter.nowPs() - client.heardAtPs > patiencePs;
        if (silent) {
            receiver.close(client.account);
        }
        return silent;
    }
}
