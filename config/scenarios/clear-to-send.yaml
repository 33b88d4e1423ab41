version: 1
question: Can PFC do without congestion control, if receivers say when to send?
topology: {kind: dumbbell, hosts: 11, left: 9, rate: 100Gbps, delay: 1us, fabric_cable: {rate: 400Gbps}}
nic: {congestion: none}
jobs:
  - {name: gather, kind: incast, senders: 0-7, receiver: 9, size: 8MB, chunk: 64KiB}
  - {name: bystander, flows: {from: 8, to: 10}, size: 8MB}
variants:
  - name: pfc
  - name: dcqcn
    set: {nic.congestion: dcqcn}
  - name: clear_to_send_1
    set: {jobs.gather.clear_to_send: 1}
  - name: clear_to_send_4
    set: {jobs.gather.clear_to_send: 4}
  - name: clear_to_send_32
    set: {jobs.gather.clear_to_send: 32}
columns: [jobs.gather.goodput_gbps, jobs.bystander.goodput_gbps, queue_bytes.peak, pause_us.total]
