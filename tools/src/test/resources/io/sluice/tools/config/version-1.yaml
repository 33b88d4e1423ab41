# A golden file of format 1, with no setting at its default. Later releases must read it the same.
version: 1
name: golden
threads: dedicated
slowdown: 10
seed: -7
mac: "02:00:00:00:00:2a"
reaction_time: 55us
ageing: 2min
profile: plain

x-host: &host
  vlan: 100
  shim: true

port_defaults:
  rate: 100Gbps
  mtu: 4200

ports:
  - <<: *host
    port: tap:vm1
    name: host
    remark: roce
  - port: udp:7001@7002
    rate: 2.5Gbps
    delay: 1.5us
    flow_control: credits
    headroom: 1MiB
    vlans: [100, 20-22]
    trust: pcp
    default_priority: 2
    last_hop: true
    remark:
      - {match: uet, dscp: 1, ect: true, pcp: 5}
  - eth3,rate=none,flow_control=pause
  - eth4

qos:
  dscp: {26: 3, 40-41: 5}
  pcp: {7: 6}
  priorities:
    3:
      lossless: true
      weight: 80
      ecn: {preset: uet, kmin: 5KB, kmax: 0.9bdp, pmax: 1%}
      limit: 2bdp
    5: {weight: strict}
  trim: {enabled: true, dscp: [1-2], trimmed_dscp: 40, last_hop_dscp: 41, keep: 24B}

buffer: {shared: 4MiB, lossless_alpha: 1/8, lossy_alpha: 2}
watchdog: {action: forward, detection: 100ms, restoration: 1s}
limits: {addresses: 10, neighbours: 11, shim_qps: 12, shim_queue: 100KB, shim_total: 1MB}

dcqcn:
  preset: paper
  variant: nvidia
  g: 1/16
  initial_alpha: 0.5
  alpha_period: 2us
  cnp_interval: 3us
  cut_interval: 4us
  cut_divisor: 4
  least_left_by_cut: 25%
  first_cnp_rate: 1Gbps
  clamp_tgt_rate: false
  clamp_tgt_rate_after_time_inc: false
  rate_timer: 5us
  byte_counter: 150KB
  fast_recovery_steps: 3
  additive_increase: 6Mbps
  hyper_increase: 7Mbps
  min_rate: 8Mbps
  max_rate: 9Gbps
  cnp_dscp: 46
  cnp_802p_prio: 7

router:
  hash_qp: true
  interfaces:
    - {vlan: 100, addresses: [10.0.1.1/24, "fd00:1::1/64"]}
    - {port: eth3, vlan: 7, addresses: 10.0.2.0/31}
  routes:
    - {to: 10.9.0.0/16, via: [10.0.1.2, 10.0.2.1]}
    - {to: default, via: "fd00:1::2"}
  neighbours:
    - {address: 10.0.1.2, mac: "02:00:00:00:00:02"}

mirrors:
  - {ports: [host], direction: rx, to: eth4}
  - {file: all.pcapng}
