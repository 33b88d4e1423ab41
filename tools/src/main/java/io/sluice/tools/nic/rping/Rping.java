package io.sluice.tools.nic.rping;

import io.sluice.codec.ip.IpAddress;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.nic.verbs.Service;
import io.sluice.tools.nic.NicProgram;

/**
 * What both ends of an rping run go by. In each ping the client advertises a buffer, which the server READs, and then
 * another, to which the server WRITEs the text back. The server follows each step with a SEND.
 *
 * @param count 0 for no end
 * @param verbose whether to print each ping's text
 */
public record Rping(Service service, int port, int size, long count, int mtu, boolean validates, boolean verbose) {
    public static final int PORT = 7174;
    public static final int LEAST_SIZE = 23;
    public static final int MOST_SIZE = 64 * 1024 - 1;

    /** After this much silence, the other end is taken to have gone without a word. */
    static final long PATIENCE_PS = 60 * Picos.SECOND;

    public NicProgram client(IpAddress server) {
        return new Client(this, server);
    }

    /** A persistent server takes any number of clients, until it is stopped. */
    public NicProgram server(boolean persistent) {
        return new Server(this, persistent);
    }
}
