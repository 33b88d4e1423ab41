package io.sluice.tools.nic.conform;

/** No connection could be made, so nothing is known of the endpoint's conformance. */
final class Unreachable extends RuntimeException {
    private static final long serialVersionUID = 1;

    Unreachable(String message) {
        super(message);
    }
}
