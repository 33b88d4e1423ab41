package io.sluice.congestion.control;

/**
 * What an algorithm is told of a new connection.
 *
 * @param name for traces
 * @param packetBytes the size of a full packet, headers included
 * @param baseRttPs the round trip of an idle path, as configured
 */
public record Connection(String name, long lineRateBps, int packetBytes, long baseRttPs) {}
