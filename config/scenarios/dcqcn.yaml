# The settings of the DCQCN paper (Zhu et al., SIGCOMM 2015). For another number of flows: --set jobs.0.count=8
version: 1
question: Where does the queue settle under DCQCN?
topology: {kind: one_switch, hosts: 20, rate: 40Gbps, delay: 1us}
switch:
  buffer: {shared: 12MB}
  qos:
    priorities:
      3: {ecn: {kmin: 5KB, kmax: 200KB, pmax: 1%}}
nic:
  mtu: 1024
  congestion: {algorithm: dcqcn, settings: {preset: paper}}
  # The paper's NICs have no window.
  roce: {cnp_interval: 50us, window: 4096}
jobs:
  - {kind: incast, senders: 1-19, count: 4, receiver: 0, size: 1GB}
watch: host0
sample: 100us
time_limit: 100ms
expect: unfinished
