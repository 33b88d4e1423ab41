# yaml-language-server: $schema=sluice.schema.json
# Ultra Ethernet on a lossy fabric: ECN and trimming, with a capture of what the last port sends.
version: 1
name: uet
profile: uet

port_defaults:
  rate: 1Gbps
  flow_control: none
  last_hop: true

ports: [eth1, eth2, eth3]

qos:
  trim:
    keep: 128B

mirrors:
  - ports: [eth3]
    direction: tx
    file: eth3.pcapng
