version: 1
question: Every step of a ring all-reduce crosses the spines. How much do ECMP's collisions cost, and what cures them?
topology: {kind: leaf_spine, leaves: 4, hosts_per_leaf: 4, rate: 100Gbps, delay: 500ns}
nic: {congestion: none}
jobs:
  # Neighbours in the ring are under different leaves.
  - {name: ring, kind: all_reduce, hosts: [0-15/4, 1-15/4, 2-15/4, 3-15/4], size: 4MiB, chunk: 128KiB}
seeds: 3
variants:
  - name: ecmp
  - name: qp_hashing
    set: {jobs.ring.queue_pairs: 8, switch.balance.hash_qp: true}
  - name: pinned
    set: {switch.balance: pinned}
  - name: adaptive
    set: {switch.balance: adaptive, nic.roce.recovery: reorder}
  - name: switch_spraying
    set: {switch.balance: spray, nic.roce.recovery: reorder}
  - name: uet_spraying
    set: {nic.transport: uet, nic.congestion: nscc, nic.uet.spraying: reps}
columns: [jobs.ring.time_us, jobs.ring.busbw_gb_per_s, queue_bytes.peak, trims, resends]
