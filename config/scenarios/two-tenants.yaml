version: 1
question: How much does a tenant's incast slow another's all-reduce, on hosts of their own?
topology: {kind: leaf_spine, leaves: 4, hosts_per_leaf: 4, rate: 100Gbps, delay: 500ns}
switch: {balance: adaptive}
nic: {congestion: none, roce: {recovery: reorder, reorder_timeout: 5ms}}
jobs:
  - {name: storage, kind: incast, senders: [1-15/4, 3-15/4], receiver: 1, size: 8MB}
  - &training {name: training, kind: all_reduce, hosts: [0-15/4, 2-15/4], size: 8MiB, chunk: 128KiB, start: 500us}
variants:
  - name: alone
    set: {jobs: [*training]}
  - name: pfc
  - name: dcqcn
    set: {nic.congestion: dcqcn}
  - name: uet
    set: {nic.transport: uet, nic.congestion: nscc}
  - name: pfc_own_leaves
    set: {jobs.storage.senders: 0-7, jobs.training.hosts: [8, 12, 9, 13, 10, 14, 11, 15]}
columns: [jobs.training.busbw_gb_per_s, jobs.storage.goodput_gbps, pause_us.total]
