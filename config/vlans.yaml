# yaml-language-server: $schema=sluice.schema.json
# Access ports and a trunk, with everything on the trunk copied to a port for an analyser.
version: 1
name: access

port_defaults:
  rate: 1Gbps

ports:
  - eth1,vlan=10
  - eth2,vlan=10
  - eth3,vlan=20
  - port: eth4
    name: trunk
    rate: 10Gbps
    vlans: [10, 20-29]
    trust: pcp
  - tap:analyser,rate=none

mirrors:
  - ports: [trunk]
    to: analyser
