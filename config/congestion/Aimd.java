import io.sluice.congestion.control.*;
import io.sluice.congestion.plugin.Settings;

/** Adds a step to the rate at each acknowledgement, and halves it at each sign of congestion. */
public class Aimd implements Algorithm {
    @Override
    public CongestionControl create(Connection connection, Settings settings) {
        long top = settings.rateBps("top", connection.lineRateBps());
        long step = settings.rateBps("step", Math.max(1, top / 100));

        return new CongestionControl() {
            long rate = step;
            int cuts;

            @Override
            public void onAck(long nowPs, Feedback ack) {
                rate = Math.min(top, rate + step);
            }

            @Override
            public void onCnp(long nowPs) {
                rate = Math.max(step, rate / 2);
                cuts++;
            }

            @Override
            public void onLoss(long nowPs, Loss how, int bytes, long inFlightBytes) {
                onCnp(nowPs);
            }

            @Override
            public long rateBps(long nowPs) {
                return rate;
            }

            @Override
            public void describe(StateColumns columns) {
                columns.put("cuts", cuts);
            }
        };
    }
}
