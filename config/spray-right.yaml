# yaml-language-server: $schema=sluice.schema.json
# One of two routers for Ultra Ethernet, joined by two paths. The other is spray-left.yaml.
# It sprays what its host sends, trims at short queues, and loses 1% of what the paths bring. docs/switch.md runs it.
version: 1
name: right
profile: uet

port_defaults:
  flow_control: none

ports:
  - udp:7120@7129,name=host,last_hop
  - udp:7121@7111,name=upper,rate=250Mbps
  - udp:7122@7112,name=lower,rate=250Mbps

qos:
  priorities:
    0: {limit: 128KB, ecn: {kmin: 24KB, kmax: 96KB}}

router:
  interfaces:
    - {port: host, addresses: 10.0.2.1/24}
    - {port: upper, addresses: 10.1.0.2/24}
    - {port: lower, addresses: 10.2.0.2/24}
  routes:
    - to: 10.0.1.0/24
      via: [10.1.0.1, 10.2.0.1]
      balance: {method: spray, only: uet}

faults:
  - {action: drop, ports: [upper, lower], probability: 1%}
