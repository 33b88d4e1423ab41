# The testbed of the DCQCN paper (Zhu et al., SIGCOMM 2015): four ToRs, four leaves and two spines at 40 Gbit/s.
version: 1
question: Does an incast slow a flow that never passes its bottleneck?
topology:
  rate: 40Gbps
  delay: 1us
  switches: [tor1, tor2, tor3, tor4, leaf1, leaf2, leaf3, leaf4, spine1, spine2]
  links: [host0-tor4, host1..4-tor1, host5..6-tor3, host7-tor1, host8-tor2,
          tor1-leaf1, tor1-leaf2, tor2-leaf1, tor2-leaf2, tor3-leaf3, tor3-leaf4, tor4-leaf3, tor4-leaf4,
          leaf1-spine1, leaf2-spine1, leaf3-spine1, leaf4-spine1, leaf1-spine2, leaf2-spine2, leaf3-spine2, leaf4-spine2]
# Two of tor1's incast flows take each uplink, so 20 Gbit/s of the victim's uplink are free.
switch: {balance: pinned}
jobs:
  - {name: incast, kind: incast, senders: 1-4, receiver: 0, size: 1GB}
  - {name: victim, flows: {from: 7, to: 8}, size: 1GB, start: 2ms}
time_limit: 8ms
expect: unfinished
seeds: 3
variants:
  - name: pfc
    set: &pfc {nic.congestion: none, switch.qos.priorities.3.ecn: none}
  - name: pfc_6_senders
    set: {<<: *pfc, jobs.incast.senders: 1-6}
  - name: dcqcn
  - name: dcqcn_6_senders
    set: {jobs.incast.senders: 1-6}
columns: [jobs.victim.goodput_gbps, jobs.incast.goodput_gbps, pause_us.total]
