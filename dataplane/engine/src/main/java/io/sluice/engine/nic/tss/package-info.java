/** Encrypts a NIC's Ultra Ethernet frames as they leave, and checks and decrypts them as they arrive. */
@NullMarked
package io.sluice.engine.nic.tss;

import org.jspecify.annotations.NullMarked;
