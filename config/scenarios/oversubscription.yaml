version: 1
question: Which collectives suffer when leaves have fewer uplinks than hosts?
topology: {kind: leaf_spine, leaves: 4, hosts_per_leaf: 4, rate: 100Gbps, delay: 500ns}
nic: {transport: uet, uet: {spraying: reps}}
jobs:
  - {name: collective, kind: all_to_all, size: 4MiB, chunk: 128KiB}
variants:
  - {name: all_to_all_1to1}
  - {name: all_to_all_2to1, set: {topology.oversubscription: 2}}
  - {name: all_to_all_4to1, set: {topology.oversubscription: 4}}
  - {name: all_reduce_1to1, set: {jobs.collective.kind: all_reduce}}
  - {name: all_reduce_4to1, set: {jobs.collective.kind: all_reduce, topology.oversubscription: 4}}
  - name: shuffled_all_reduce_4to1
    set: {jobs.collective.kind: all_reduce, jobs.collective.placement: shuffled, topology.oversubscription: 4}
columns: [jobs.collective.time_us, jobs.collective.busbw_gb_per_s, load.fabric.max, trims]
