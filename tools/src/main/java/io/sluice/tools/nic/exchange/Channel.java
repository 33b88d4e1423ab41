package io.sluice.tools.nic.exchange;

import io.sluice.codec.ip.IpAddress;
import io.sluice.congestion.time.Picos;
import java.util.function.Consumer;

/** The side channel between a test's client and its server. Both ends know the length of each message. */
public abstract class Channel {
    /** How long a client goes on asking a server that refuses it, which may not have started yet. */
    public static final long RETRY_FOR_PS = 5 * Picos.SECOND;

    static final long RETRY_EVERY_PS = 100 * Picos.MILLISECOND;

    /** The longest that a closing end waits for the other, which may need something repeated. */
    static final long LINGER_PS = 5 * Picos.SECOND;

    private final boolean isClient;
    private final Consumer<String> onFailure;
    private boolean failed;

    Channel(boolean isClient, Consumer<String> onFailure) {
        this.isClient = isClient;
        this.onFailure = onFailure;
    }

    public final boolean isClient() {
        return isClient;
    }

    /** One message each way, of the same length. The client's goes first. */
    public final void swap(byte[] mine, Consumer<byte[]> then) {
        if (isClient) {
            send(mine);
        }
        receive(mine.length, theirs -> {
            if (!isClient) {
                send(mine);
            }
            then.accept(theirs);
        });
    }

    /** Gives up: cuts the peer off, and reports the reason. Only the first call counts. */
    public final void fail(String message) {
        if (!failed) {
            failed = true;
            abort();
            onFailure.accept(message);
        }
    }

    public abstract IpAddress localAddress();

    public abstract IpAddress remoteAddress();

    public abstract void send(byte[] message);

    /** Waits for one message. If the peer goes away first, the channel fails. */
    public abstract void receive(int length, Consumer<byte[]> then);

    /** Whether a message waits that nobody has asked for. */
    public abstract boolean hasMessage();

    public abstract boolean peerHasClosed();

    /** Closes this end, and waits a while for the peer to close its own. Nothing is a failure from here on. */
    public abstract void close(Runnable then);

    /** Cuts the peer off, and reports nothing. */
    public abstract void abort();
}
