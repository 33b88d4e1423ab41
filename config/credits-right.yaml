# yaml-language-server: $schema=sluice.schema.json
# The peer of credits-left.yaml. Its host port is the bottleneck, so credits hold the left switch back.
version: 1
name: right

ports:
  - qemu:right.sock,name=host,shim,remark=roce,rate=100Mbps
  - port: udp:7002@7001
    name: link
    rate: 1Gbps
    flow_control: credits
