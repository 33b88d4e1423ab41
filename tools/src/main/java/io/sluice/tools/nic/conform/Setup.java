package io.sluice.tools.nic.conform;

import io.sluice.codec.ip.IpAddress;
import io.sluice.tools.nic.conform.script.Timing;
import java.util.List;

/**
 * What a run goes by.
 *
 * @param address the endpoint's
 * @param services what it is running; a case goes to the first that suits it
 * @param waitPs the longest that a server may take to start, or to start again
 */
record Setup(IpAddress address, List<Endpoint> services, int mtu, Timing timing, long waitPs, long seed) {}
