package io.sluice.tools.config;

/** What a NIC's tests speak. */
public enum TransportName {
    ROCE,
    UET
}
