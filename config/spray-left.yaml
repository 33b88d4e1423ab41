# yaml-language-server: $schema=sluice.schema.json
# One of two routers for Ultra Ethernet, joined by two paths. The other is spray-right.yaml.
# It sprays what its host sends, trims at short queues, and loses 1% of what the paths bring. docs/switch.md runs it.
version: 1
name: left
profile: uet

port_defaults:
  flow_control: none

ports:
  - udp:7110@7119,name=host,last_hop
  - udp:7111@7121,name=upper,rate=250Mbps
  - udp:7112@7122,name=lower,rate=250Mbps

qos:
  priorities:
    0: {limit: 128KB, ecn: {kmin: 24KB, kmax: 96KB}}

router:
  interfaces:
    - {port: host, addresses: 10.0.1.1/24}
    - {port: upper, addresses: 10.1.0.1/24}
    - {port: lower, addresses: 10.2.0.1/24}
  routes:
    - to: 10.0.2.0/24
      via: [10.1.0.2, 10.2.0.2]
      balance: {method: spray, only: uet}

faults:
  - {action: drop, ports: [upper, lower], probability: 1%}
