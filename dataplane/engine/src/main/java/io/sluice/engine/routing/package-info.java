/** IPv4 and IPv6 routing: static routes, ECMP, neighbours, and the router's own ARP, ND and ICMP. */
@NullMarked
package io.sluice.engine.routing;

import org.jspecify.annotations.NullMarked;
