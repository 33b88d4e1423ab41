version: 1
question: How much of a lossy link's rate does each way of recovery keep?
topology:
  kind: dumbbell
  hosts: 2
  rate: 100Gbps
  delay: 1us
  # About 1% of the 4 KiB packets.
  fabric_cable: {delay: 5us, bit_error_rate: 3e-7}
nic: {congestion: none, timeout: 100us}
jobs:
  - {flows: {from: 0, to: 1}, size: 40MB}
variants:
  - name: go_back_n
  - name: selective_repeat
    set: {nic.roce.recovery: selective_repeat}
  - name: uet
    set: {nic.transport: uet, nic.congestion: nscc}
columns: [flows.goodput_gbps, drops, resends]
