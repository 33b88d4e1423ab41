package io.sluice.live.stat;

import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * A switch's control socket, from both ends. A request is two bytes: the version and a command. The answer is a status
 * byte, and then the command's result or, after a refusal, its reason.
 */
final class ControlSocket implements AutoCloseable {
    static final int TABLES = 1;
    static final int CLEAR_COUNTERS = 2;

    private static final int VERSION = 1;
    private static final int DONE = 0;
    private static final int REFUSED = 1;
    private static final int MAX_CLIENTS = 16;
    private static final long LIMIT_SECONDS = 10;

    private final Path path;
    private final ServerSocketChannel server;
    private final Semaphore clients = new Semaphore(MAX_CLIENTS);

    /** The caller holds the name, so whatever lies at the path is a dead switch's. */
    ControlSocket(Path path) throws IOException {
        this.path = path;
        Files.deleteIfExists(path);
        server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        try {
            server.bind(UnixDomainSocketAddress.of(path));
            Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rw-------"));
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    /** Sends a command, and returns its result. */
    static DataInput ask(Path path, int command) throws IOException {
        try (SocketChannel channel = SocketChannel.open(StandardProtocolFamily.UNIX)) {
            closeAtLimit(channel);
            channel.connect(UnixDomainSocketAddress.of(path));
            channel.write(ByteBuffer.wrap(new byte[] {VERSION, (byte) command}));
            byte[] answer = Channels.newInputStream(channel).readAllBytes();
            if (answer.length == 0) {
                throw new IOException("it hung up");
            }
            DataInput in = new DataInputStream(new ByteArrayInputStream(answer));
            if (in.readByte() != DONE) {
                throw new IOException(in.readUTF());
            }
            return in;
        } catch (ClosedChannelException e) {
            throw new IOException("it did not answer within " + LIMIT_SECONDS + " s", e);
        }
    }

    void serve(Controls controls, Consumer<Throwable> faults) {
        Thread.Builder threads = Thread.ofPlatform()
                .name("sluice-control")
                .daemon()
                .uncaughtExceptionHandler((_, e) -> faults.accept(e));
        threads.start(() -> {
            while (server.isOpen()) {
                clients.acquireUninterruptibly();
                try {
                    SocketChannel client = server.accept();
                    threads.start(() -> answer(client, controls));
                } catch (IOException e) {
                    // Closed, or out of descriptors for now.
                    clients.release();
                    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
                }
            }
        });
    }

    private void answer(SocketChannel client, Controls controls) {
        try (client) {
            closeAtLimit(client);
            DataInput in = new DataInputStream(Channels.newInputStream(client));
            DataOutputStream out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(client)));
            int version = in.readUnsignedByte();
            int command = in.readUnsignedByte();
            if (version == VERSION && command == TABLES) {
                out.writeByte(DONE);
                TablesCodec.write(out, controls.tables());
            } else if (version == VERSION && command == CLEAR_COUNTERS) {
                controls.clearCounters();
                out.writeByte(DONE);
            } else {
                out.writeByte(REFUSED);
                out.writeUTF("it is another version of Sluice, which does not know this request");
            }
            out.flush();
        } catch (IOException e) {
            // The client has gone, and there is nobody else to tell.
        } finally {
            clients.release();
        }
    }

    private static void closeAtLimit(SocketChannel channel) {
        CompletableFuture.delayedExecutor(LIMIT_SECONDS, TimeUnit.SECONDS).execute(() -> {
            try {
                channel.close();
            } catch (IOException e) {
                // Then it is no more use to whoever waits on it, either.
            }
        });
    }

    @Override
    public void close() throws IOException {
        server.close();
        Files.deleteIfExists(path);
    }
}
