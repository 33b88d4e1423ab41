package io.sluice.congestion.spray;

import io.sluice.congestion.plugin.Named;
import io.sluice.congestion.plugin.Settings;

/**
 * A way to spread packets over paths. It needs a public constructor without arguments. {@link java.util.ServiceLoader}
 * finds it on the class path, or the user names its jar or source file.
 */
public interface Spraying extends Named {
    /** This method with these settings, as a NIC takes it. */
    PathChoosers with(Settings settings);
}
