/**
 * Credit-based flow control on one channel of a link. All counts are cumulative, so a lost message does no lasting
 * harm.
 */
@NullMarked
package io.sluice.congestion.credit;

import org.jspecify.annotations.NullMarked;
