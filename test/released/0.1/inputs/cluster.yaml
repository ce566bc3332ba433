version: 1
engine: yarn
scheduler: capacity
labelMatching: union
nodes:
  - hosts: worker[1-4].example.com
    ip: 10.0.0.[1-4]
    memory: 16g
    vcores: 8
    disks: 2.5
    rack: /rack-a
    mapSlots: 4
    reduceSlots: 2
  - hosts: [ssd1.example.com, ssd2.example.com]
    memory: 16384
    vcores: 8
    disks: 4
    rack: /rack-b
    partition: ssd
  - hosts: gpu[01-02].example.com
    memory: 32g
    vcores: 16
    disks: 4
    rack: /rack-c
    partition: gpu
    resources: { yarn.io/gpu: 2 }
partitions:
  ssd: { exclusive: false }
  gpu: { exclusive: true }
groups:
  ann: [data, staff]
  bob: ops
