# yaml-language-server: $schema=sluice.schema.json
# Two QEMU guests with Soft-RoCE, on a link slow enough to congest. It needs no root.
# Start each guest with
#   -netdev stream,id=n0,server=off,addr.type=unix,addr.path=vm1.sock -device virtio-net-pci,netdev=n0,mac=...
version: 1
name: vms

port_defaults:
  remark: roce  # most RDMA tools send DSCP 0 without ECN
  shim: true    # Linux ignores pauses, and Soft-RoCE has no congestion control

ports:
  - qemu:vm1.sock
  - port: qemu:vm2.sock
    rate: 100Mbps
