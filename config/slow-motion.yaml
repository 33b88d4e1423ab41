# yaml-language-server: $schema=sluice.schema.json
# A 100 Gbit/s switch with a hardware-like buffer and NVIDIA's DCQCN, run a thousand times slower.
version: 1
name: tor
slowdown: 1000
reaction_time: 5us  # 5 ms on the wall clock

port_defaults:
  rate: 100Gbps
  mtu: 4200
  delay: 500ns
  shim: true

ports: [eth1, eth2, eth3, eth4]

buffer:
  shared: 32MiB
  lossless_alpha: 1/8

qos:
  priorities:
    3:
      ecn: {kmin: 400KB, kmax: 1600KB, pmax: 20%}
      limit: 2MB

dcqcn:
  preset: nvidia
  rpg_ai_rate: 20
  rpg_hai_rate: 200
