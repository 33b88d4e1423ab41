/** What every kind of plug-in has: a name, and settings. */
@NullMarked
package io.sluice.congestion.plugin;

import org.jspecify.annotations.NullMarked;
