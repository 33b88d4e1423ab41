# yaml-language-server: $schema=sluice.schema.json
# A leaf: hosts bridged in VLAN 100, and ECMP over two routed uplinks.
version: 1
name: leaf1

ports:
  - eth1,vlan=100
  - eth2,vlan=100
  - eth3,name=spine1
  - eth4,name=spine2

router:
  hash_qp: true
  interfaces:
    - vlan: 100
      addresses: [10.1.0.1/24, "fd00:1::1/64"]
    - port: spine1
      addresses: [10.255.1.0/31, "fd00:ff:1::2/64"]
    - port: spine2
      addresses: [10.255.2.0/31, "fd00:ff:2::2/64"]
  routes:
    - to: default
      via: [10.255.1.1, 10.255.2.1]
    - to: fd00::/16
      via: ["fd00:ff:1::1", "fd00:ff:2::1"]
