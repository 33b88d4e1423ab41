# yaml-language-server: $schema=sluice.schema.json
# One of two switches joined by a link with credits in place of PFC. The other is credits-right.yaml.
# For two machines, give both ends their addresses: udp:192.0.2.1:7001@192.0.2.2:7002
version: 1
name: left

ports:
  - qemu:left.sock,name=host,shim,remark=roce
  - port: udp:7001@7002
    name: link
    rate: 1Gbps
    flow_control: credits
