package io.sluice.engine.nic.uet.pds;

import io.sluice.codec.uet.PdsAck;
import io.sluice.codec.uet.PdsControl;
import io.sluice.codec.uet.PdsNack;
import io.sluice.codec.uet.PdsRequest;
import io.sluice.codec.uet.PdsRudi;
import io.sluice.codec.uet.SesDataResponse;
import io.sluice.codec.uet.SesResponse;

/** Flyweights over one packet's PDS header and response. A NIC has a set for reading and a set for writing. */
public final class Views {
    final PdsRequest request = new PdsRequest();
    final PdsAck ack = new PdsAck();
    final PdsNack nack = new PdsNack();
    final PdsControl control = new PdsControl();
    final PdsRudi rudi = new PdsRudi();
    final SesResponse response = new SesResponse();
    final SesDataResponse dataResponse = new SesDataResponse();

    Views() {}
}
