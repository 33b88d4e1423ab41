package io.sluice.engine.nic.uet.ses;

import io.sluice.codec.uet.Ses;
import io.sluice.engine.nic.uet.Profile;
import io.sluice.engine.nic.verbs.Operation;
import io.sluice.engine.nic.verbs.Service;
import io.sluice.engine.nic.verbs.WorkRequest;

/** Which SES opcode a piece of work takes, and the families of opcodes. */
final class Opcodes {
    private Opcodes() {}

    static int of(WorkRequest work, Service service, Profile profile) {
        return switch (work.operation()) {
            case WRITE -> Ses.WRITE;
            case READ -> Ses.READ;
            case SEND -> service == Service.UUD ? Ses.DATAGRAM_SEND : ofSend(work, profile);
            default -> ofAtomic(work.operation() != Operation.ATOMIC || work.fetches(), work.isTagged());
        };
    }

    static boolean isSend(int opcode) {
        return opcode >= Ses.SEND && opcode <= Ses.DEFERRABLE_TAGGED_SEND;
    }

    static boolean isDeferrable(int opcode) {
        return opcode == Ses.DEFERRABLE_SEND || opcode == Ses.DEFERRABLE_TAGGED_SEND;
    }

    static boolean isTagged(int opcode) {
        return opcode >= Ses.TAGGED_SEND && opcode <= Ses.TAGGED_FETCHING_ATOMIC && opcode != Ses.READY_TO_RESTART;
    }

    static boolean fetches(int opcode) {
        return opcode == Ses.FETCHING_ATOMIC || opcode == Ses.TAGGED_FETCHING_ATOMIC;
    }

    private static int ofSend(WorkRequest work, Profile profile) {
        if (work.handshake() == WorkRequest.Handshake.RENDEZVOUS) {
            return work.isTagged() ? Ses.RENDEZVOUS_TAGGED_SEND : Ses.RENDEZVOUS_SEND;
        }
        if (work.handshake() == WorkRequest.Handshake.DEFERRABLE && profile != Profile.HPC) {
            return work.isTagged() ? Ses.DEFERRABLE_TAGGED_SEND : Ses.DEFERRABLE_SEND;
        }
        return work.isTagged() ? Ses.TAGGED_SEND : Ses.SEND;
    }

    private static int ofAtomic(boolean fetches, boolean tagged) {
        if (tagged) {
            return fetches ? Ses.TAGGED_FETCHING_ATOMIC : Ses.TAGGED_ATOMIC;
        }
        return fetches ? Ses.FETCHING_ATOMIC : Ses.ATOMIC;
    }
}
