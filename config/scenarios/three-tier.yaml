version: 1
question: What does an all-to-all among 16 hosts gain from leaving a classic three-tier network for leaf-spine?
topology: {kind: three_tier, pods: 2, leaves: 2, hosts_per_leaf: 4, rate: 100Gbps, delay: 500ns}
nic: {transport: uet, uet: {spraying: reps}}
jobs:
  - {name: exchange, kind: all_to_all, size: 4MiB}
variants:
  - name: three_tier_blocked
  - name: three_tier_routed
    set: {topology.blocking: false}
  - name: leaf_spine
    set:
      topology: {kind: leaf_spine, leaves: 4, hosts_per_leaf: 4, rate: 100Gbps, delay: 500ns}
columns: [switches, jobs.exchange.time_us, jobs.exchange.busbw_gb_per_s, load.fabric.mean, load.fabric.max]
