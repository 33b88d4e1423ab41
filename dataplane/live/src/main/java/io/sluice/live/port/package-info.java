/**
 * The ports, and the thread that runs them on Netty's epoll loop. Ports hide the host: an engine sees only what a wire
 * would carry.
 */
@NullMarked
package io.sluice.live.port;

import org.jspecify.annotations.NullMarked;
