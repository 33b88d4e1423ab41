package io.sluice.codec.roce;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.codec.Fields;
import io.sluice.codec.Frames;
import io.sluice.codec.Header;
import java.math.BigInteger;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.agrona.concurrent.UnsafeBuffer;

/** Which of Wireshark's fields each accessor must equal. */
final class WiresharkNames {
    /** A class, the prefix of its fields, then accessors. A bar separates the names in different messages. */
    private static final String TABLE = """
    Ethernet eth. destination=dst source=src
    VlanTag vlan. priority=priority dropEligible=dei vlanId=id
    Arp arp. operation=opcode senderMac=src.hw_mac senderIp=src.proto_ipv4 targetMac=dst.hw_mac
        targetIp=dst.proto_ipv4 hardwareType=hw.type protocolType=proto.type
    Ipv4 ip. version=version headerLength=hdr_len trafficClass=dsfield totalLength=len identification=id
        dontFragment=flags.df moreFragments=flags.mf ttl=ttl protocol=proto checksum=checksum source=src
        destination=dst
    Ipv6 ipv6. trafficClass=tclass flowLabel=flow payloadLength=plen nextHeader=nxt hopLimit=hlim source=src
        destination=dst
    Grh infiniband.grh. version=ipver trafficClass=tclass flowLabel=flowlabel payloadLength=paylen
        nextHeader=nxthdr hopLimit=hoplmt sourceGid=sgid destinationGid=dgid
    Udp udp. sourcePort=srcport destinationPort=dstport datagramLength=length checksum=checksum
    Tcp tcp. sourcePort=srcport destinationPort=dstport sequence=seq_raw acknowledgement=ack_raw
        headerLength=hdr_len flags=flags window=window_size_value checksum=checksum
    Bth infiniband.bth. opcode=opcode solicitedEvent=se migrationRequest=m padCount=padcnt version=tver
        partitionKey=p_key destinationQp=destqp ackRequest=a reservedAfterAckRequest=reserved7 psn=psn
    Reth infiniband.reth. virtualAddress=va remoteKey=r_key dmaLength=dmalen
    Aeth infiniband.aeth. syndrome=syndrome kind=syndrome.opcode msn=msn
    AtomicEth infiniband. virtualAddress=reth.va remoteKey=reth.r_key swapOrAdd=atomiceth.swapdt
        compare=atomiceth.cmpdt
    AtomicAckEth infiniband. original=atomicacketh.origremdt
    ImmDt infiniband. data=immdt
    Ieth infiniband. remoteKey=ieth
    Deth infiniband.deth. queueKey=q_key sourceQp=srcqp
    Mad infiniband.mad. baseVersion=baseversion managementClass=mgmtclass classVersion=classversion
        method=method status=status transactionId=transactionid attribute=attributeid
        attributeModifier=attributemodifier
    CmReq infiniband.cm. localCommunicationId=req localCaGuid=req.localcaguid localQueueKey=req.localqkey
        localQp=req.localqpn responderResources=req.responderres localEeContext=req.localeecn
        initiatorDepth=req.initdepth remoteEeContext=req.remoteeecn remoteResponseTimeout=req.remoteresptout
        transportService=req.transpsvctype endToEndFlowControl=req.e2eflowctrl startingPsn=req.startpsn
        localResponseTimeout=req.localresptout retryCount=req.retrcount partitionKey=req.pkey pathMtu=req.pppmtu
        rdcExists=req.rdcexist rnrRetryCount=req.rnrretrcount maxCmRetries=req.maxcmretr
        sharedReceiveQueue=req.srq extendedTransport=req.ext_transport
    CmPath infiniband.cm.req.prim_ localLid=locallid remoteLid=remotelid trafficClass=tfcclass
        hopLimit=hoplim serviceLevel=sl subnetLocal=subnetlocal localAckTimeout=localacktout
    CmIpAddressing infiniband.cm.req.ip_cm. ipVersion=ipv sourcePort=sport
    CmRep infiniband.cm. localCommunicationId=rep remoteCommunicationId=rep.remotecommid
        localQueueKey=rep.localqkey localQp=rep.localqpn localEeContext=rep.localeecn startingPsn=rep.startpsn
        responderResources=rep.respres initiatorDepth=rep.initdepth targetAckDelay=rep.tgtackdelay
        failoverAccepted=rep.failoveracc endToEndFlowControl=rep.e2eflowctrl rnrRetryCount=rep.rnrretrcount
        sharedReceiveQueue=rep.srq localCaGuid=rep.localcaguid
    CmRej infiniband.cm.rej. localCommunicationId=localcommid remoteCommunicationId=remotecommid
        message=msgrej reason=reason
    CmDreq infiniband.cm. localCommunicationId=dreq.localcommid remoteCommunicationId=dreq.remotecommid
        remoteQp=req.remoteqpneecn
    CmConfirmation infiniband.cm. localCommunicationId=rtu.localcommid|drsp.localcommid
        remoteCommunicationId=rtu.remotecommid|drsp.remotecommid
    """;

    private static final String ICRC = "infiniband.invariant.crc";
    private static final Set<String> BARE_HEX = Set.of("infiniband.immdt", "infiniband.ieth");
    private static final Map<String, Map<String, List<String>>> NAMES = new HashMap<>();

    static {
        for (String entry : TABLE.strip().split("\n(?=\\S)", -1)) {
            String[] parts = entry.split(" ", 3);
            Map<String, List<String>> names = new HashMap<>();
            Fields.pairs(parts[2])
                    .forEach((accessor, choices) -> names.put(
                            accessor,
                            Stream.of(choices.split("\\|", -1))
                                    .map(name -> parts[1] + name)
                                    .toList()));
            NAMES.put(parts[0], names);
        }
    }

    private WiresharkNames() {}

    static List<String> all() {
        return Stream.concat(
                        Stream.of(ICRC),
                        NAMES.values().stream()
                                .flatMap(names -> names.values().stream())
                                .flatMap(List::stream))
                .distinct()
                .toList();
    }

    /** Checks our reading of every header, and that tshark found no transport header which we did not. */
    static void compare(byte[] frame, Map<String, String> row, String where) {
        Set<String> unseen = new TreeSet<>(row.keySet());
        for (Header header : Dissection.headers(frame)) {
            NAMES.get(header.getClass().getSimpleName()).forEach((accessor, choices) -> {
                String name =
                        choices.stream().filter(row::containsKey).findFirst().orElse(choices.getFirst());
                assertThat(row).as(where).containsKey(name);
                assertThat(Fields.get(header, accessor))
                        .as("%s: %s", where, name)
                        .isEqualTo(number(name, row.get(name)));
                unseen.remove(name);
            });
        }
        if (unseen.remove(ICRC)) {
            assertThat(Integer.reverseBytes(Icrc.stored(new UnsafeBuffer(frame), 0, Frames.layout(frame))))
                    .as(where)
                    .isEqualTo(number(ICRC, row.get(ICRC)).intValue());
        }
        assertThat(unseen).as(where).noneMatch(name -> name.startsWith("infiniband."));
    }

    private static BigInteger number(String name, String text) {
        if (text.startsWith("0x") || BARE_HEX.contains(name) || text.matches("(\\w\\w:){5}\\w\\w")) {
            return new BigInteger(text.replace("0x", "").replace(":", ""), 16);
        }
        if (text.contains(".") || text.contains(":")) {
            byte[] address = InetAddress.ofLiteral(text).getAddress();
            BigInteger mapped =
                    text.contains(":") && address.length == 4 ? BigInteger.valueOf(0xFFFF_0000_0000L) : BigInteger.ZERO;
            return new BigInteger(1, address).or(mapped);
        }
        return new BigInteger(text);
    }
}
