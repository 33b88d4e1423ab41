import io.sluice.codec.ip.IpAddress;
import io.sluice.codec.ip.IpPrefix;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.Decisions;
import io.sluice.engine.frame.SlabPool;
import io.sluice.engine.nic.Nic;
import io.sluice.engine.nic.adapter.NicConfig;
import io.sluice.engine.nic.verbs.Access;
import io.sluice.engine.nic.verbs.CompletionQueue;
import io.sluice.engine.nic.verbs.MemoryRegion;
import io.sluice.engine.nic.verbs.Peer;
import io.sluice.engine.nic.verbs.QueuePair;
import io.sluice.engine.nic.verbs.QueuePairConfig;
import io.sluice.engine.nic.verbs.Service;
import io.sluice.engine.nic.verbs.WorkRequest;
import io.sluice.fabric.Fabric;
import io.sluice.fabric.Node;
import java.nio.charset.StandardCharsets;
import java.util.Set;
import org.agrona.concurrent.UnsafeBuffer;

/** Two NICs on one link in virtual time, and one RDMA WRITE. For Ultra Ethernet, change RC to RUD. */
public final class Hello {
    private final SlabPool pool = new SlabPool(64 << 20);
    private final Fabric fabric = new Fabric(pool, 0);

    void main() {
        Node<Nic> left = nic("10.0.0.1/24");
        Node<Nic> right = nic("10.0.0.2/24");
        fabric.connect(left, 0, right, 0, 100_000_000_000L, Picos.MICROSECOND);

        byte[] message = "hello".getBytes(StandardCharsets.UTF_8);
        byte[] landed = new byte[message.length];
        MemoryRegion source = left.engine().memory().register(new UnsafeBuffer(message), Set.of());
        MemoryRegion target = right.engine().memory().register(new UnsafeBuffer(landed), Set.of(Access.REMOTE_WRITE));

        CompletionQueue completions = left.engine().createCompletionQueue(16);
        QueuePair sender = left.engine().createQueuePair(QueuePairConfig.of(Service.RC, completions));
        QueuePair receiver = right.engine()
                .createQueuePair(QueuePairConfig.of(Service.RC, right.engine().createCompletionQueue(16)));
        sender.connect(Peer.of(IpAddress.parse("10.0.0.2"), receiver.number()));
        receiver.connect(Peer.of(IpAddress.parse("10.0.0.1"), sender.number()));

        left.call(_ -> sender.post(new WorkRequest().write(source, 0, message.length, target.address(), target.key())));
        fabric.runFor(Picos.MILLISECOND);
        System.out.println(completions.poll().status() + ": " + new String(landed, StandardCharsets.UTF_8));
    }

    private Node<Nic> nic(String address) {
        return fabric.add(links -> new Nic(NicConfig.of(IpPrefix.parse(address)), pool, links, Decisions.IGNORE, 0));
    }
}
