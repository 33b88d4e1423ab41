# The testbed of the DCQCN paper (Zhu et al., SIGCOMM 2015): four ToRs, four leaves and two spines at 40 Gbit/s.
version: 1
question: Four hosts write to one, and one of them shares its ToR. Do they get equal shares?
topology:
  rate: 40Gbps
  delay: 1us
  switches: [tor1, tor2, tor3, tor4, leaf1, leaf2, leaf3, leaf4, spine1, spine2]
  links: [host0..1-tor4, host2-tor1, host3-tor2, host4-tor3,
          tor1-leaf1, tor1-leaf2, tor2-leaf1, tor2-leaf2, tor3-leaf3, tor3-leaf4, tor4-leaf3, tor4-leaf4,
          leaf1-spine1, leaf2-spine1, leaf3-spine1, leaf4-spine1, leaf1-spine2, leaf2-spine2, leaf3-spine2, leaf4-spine2]
jobs:
  - {name: near, flows: {from: 1, to: 0}, size: 1GB}
  - {name: far1, flows: {from: 2, to: 0}, size: 1GB}
  - {name: far2, flows: {from: 3, to: 0}, size: 1GB}
  - {name: far3, flows: {from: 4, to: 0}, size: 1GB}
time_limit: 10ms
expect: unfinished
seeds: 4
variants:
  - name: pfc
    set: {nic.congestion: none, switch.qos.priorities.3.ecn: none}
  - name: dcqcn
columns: [jobs.near.goodput_gbps, jobs.far1.goodput_gbps, jobs.far2.goodput_gbps, jobs.far3.goodput_gbps, flows.fairness, pause_us.total]
