version: 1
question: A spine, or one of its links, fails under load, and the routes follow 2 ms later. How late do the flows end?
topology: {kind: leaf_spine, leaves: 4, hosts_per_leaf: 4, rate: 100Gbps, delay: 1us}
switch: {balance: pinned}
nic: {timeout: 1ms}
jobs:
  - {kind: permutation, shift: 4, size: 4MB}
reroute_delay: 2ms
x-spine: &spine {failures: {switch: spine0, at: 100us}}
x-link: &link {failures: {link: leaf1-spine0, at: 100us}}
x-uet: &uet {nic: {transport: uet}, switch.balance: ecmp}
variants:
  - {name: roce_healthy}
  - {name: roce_spine, set: *spine}
  - {name: roce_link, set: *link}
  - {name: uet_healthy, set: *uet}
  - {name: uet_spine, set: {<<: [*uet, *spine]}}
  - {name: uet_link, set: {<<: [*uet, *link]}}
  - {name: uet_reps_link, set: {<<: [*link], nic: {transport: uet, uet: {spraying: reps}}, switch.balance: ecmp}}
columns: [flows.completion_us.mean, flows.completion_us.max, drops, trims, resends]
