/** The link layer: Ethernet, VLAN tags, ARP, PAUSE and PFC. */
@NullMarked
package io.sluice.codec.ethernet;

import org.jspecify.annotations.NullMarked;
