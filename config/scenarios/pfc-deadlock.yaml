version: 1
question: Five switches form a ring, and every flow goes two hops clockwise. Does PFC deadlock, and what helps?
topology: {kind: torus, dimensions: [5], hosts_per_switch: 2, rate: 100Gbps, delay: 1us}
switch: {watchdog: off}
nic: {congestion: none, timeout: 4ms}
jobs:
  - {kind: permutation, shift: 4, size: 2MB}
expect: deadlock
variants:
  - name: no_watchdog
  - name: watchdog
    set:
      switch.watchdog: {action: drop, detection: 1ms, restoration: 1ms}
  - name: dcqcn
    set: {nic.congestion: dcqcn}
  - name: uet_without_pfc
    set: {nic: {transport: uet}}
columns: [flows.completed, flows.completion_us.max, counters.pause_storms, drops, trims, resends]
