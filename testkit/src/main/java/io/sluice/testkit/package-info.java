/** What tests of several modules share: their prerequisites, and running outside programs. */
@NullMarked
package io.sluice.testkit;

import org.jspecify.annotations.NullMarked;
