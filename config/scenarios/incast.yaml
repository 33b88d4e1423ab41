version: 1
question: Sixteen hosts write 4 MB each to one. What does each way of meeting the incast cost?
topology: {kind: one_switch, hosts: 17, rate: 100Gbps, delay: 1us}
nic: {timeout: 500us}
jobs:
  - {kind: incast, receiver: 0, size: 4MB}
variants:
  - name: tail_drop
    set:
      nic.congestion: none
      switch.qos.priorities.3: {lossless: false, ecn: none, limit: 400KB}
  - name: pfc
    set: {nic.congestion: none, switch.qos.priorities.3.ecn: none}
  - name: dcqcn
  - name: uet_nscc
    set: {nic.transport: uet}
  - name: uet_rccc
    set: {nic.transport: uet, nic.congestion: none, nic.uet.rccc: true}
columns: [flows.completion_us.mean, flows.completion_us.max, queue_bytes.mean, pause_us.total, drops, trims, resends]
