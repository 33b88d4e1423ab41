# The settings of uet-htsim's runner: NSCC, oblivious spraying and trimming. As there, the base round trip is that of
# the topology's diameter, and queues, ECN thresholds and the timeout follow from it in whole packets.
#
#   sluice simulate config/scenarios/htsim.yaml --topology FILE.topo --traffic FILE.cm
#
# REPS:           --set nic.uet.spraying=reps
# One path:       --set nic.uet.spraying=single
# RCCC, no NSCC:  --set nic.congestion=none --set nic.uet.rccc=true --set switch.qos.priorities.0.ecn.last_hop=false
version: 1
topology: {kind: fat_tree, k: 8, rate: 100Gbps, delay: 1us}
switch:
  # No port's queue takes room from another's.
  buffer: {shared: 16GiB}
  qos:
    # Trimmed packets go first, with the control packets.
    dscp: {8: 6, 16: 6}
    priorities:
      0: {limit: 1bdp, ecn: {kmin: 0.2bdp, kmax: 0.8bdp, pmax: 100%}}
      6: {limit: 2bdp}
    # The least that real headers allow.
    trim: {keep: 24B}
nic:
  transport: uet
  mtu: 4096
  congestion: nscc
  timeout: 15us + 6bdp
  uet:
    spraying: oblivious
    acks: {on_syn: false}
    timers: {early_loss: false}
jobs:
  - {kind: permutation, size: 2MB}
# A matrix's failed links are out of the routes from the start.
reroute_delay: 0
