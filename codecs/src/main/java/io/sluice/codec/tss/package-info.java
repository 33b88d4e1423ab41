/** The cryptography of Ultra Ethernet's transport security sublayer: domains, key derivation and AES-GCM. */
@NullMarked
package io.sluice.codec.tss;

import org.jspecify.annotations.NullMarked;
