package io.sluice.congestion.nscc;

import io.sluice.congestion.control.CongestionControl;
import io.sluice.congestion.control.Connection;
import io.sluice.congestion.control.Need;
import io.sluice.congestion.control.SharingAlgorithm;
import io.sluice.congestion.plugin.Settings;
import java.util.Set;

/** Ultra Ethernet's sender window, which follows ECN marks, queue delay and trimmed packets. */
public final class Nscc extends SharingAlgorithm<NsccParameters> {
    @Override
    public Set<Need> needs() {
        return Set.of(Need.ECN_ECHO);
    }

    @Override
    protected NsccParameters parameters(Connection connection, Settings settings) {
        return NsccParameters.of(connection, settings);
    }

    @Override
    protected CongestionControl control(NsccParameters parameters) {
        return new NsccControl(parameters);
    }
}
