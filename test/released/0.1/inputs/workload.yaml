version: 1
locality: { seed: 7, replication: 2, rackCost: 1.2, offRackCost: 1.5 }
jobs:
  - name: nightly
    submit: 1500ms
    repeat: { count: 2, every: 10s }
    user: bob
    queue: etl
    label: ssd
    priority: HIGH
    deadline: 1h
    am: { memory: 2g, vcores: 1, disks: 0, resources: { yarn.io/gpu: 0 } }
    maps:
      count: 6
      duration: 45s
      memory: 1g
      vcores: 1
      disks: 0.5
      resources: { yarn.io/gpu: 0 }
      use: { cpu: 1, disk: 0.1, network: 0.1 }
    reduces:
      count: 2
      duration: 1m
      memory: 2048
      vcores: 2
      disks: 1
      resources: { yarn.io/gpu: 0 }
      use: { cpu: 0.5, disk: 0.2, network: 0.3 }
    locality: { seed: 3, replication: 1, rackCost: 1.1, offRackCost: 2 }
    conf: { mapreduce.job.reduce.slowstart.completedmaps: 1.0 }
  - name: training
    user: cy
    queue: ml
    priority: 2
    containers:
      count: 2
      duration: 2m
      memory: 8g
      vcores: 4
      disks: 1
      resources: { yarn.io/gpu: 1 }
      use: { cpu: 4, disk: 0, network: 0.5 }
      after: 5s
      partition: gpu
  - name: notebook
    user: ann
    keepAlive: true
    locality: false
    containers:
      - { count: 1, duration: forever }
      - { count: 2, duration: 30s, after: 1m, partition: "" }
events:
  - { at: 20s, loseNodes: worker4.example.com }
  - at: 30s
    addNodes:
      - hosts: spare[1-2].example.com
        ip: 10.0.1.[1-2]
        memory: 32g
        vcores: 16
        disks: 4
        rack: /rack-d
        mapSlots: 4
        reduceSlots: 2
        partition: gpu
        resources: { yarn.io/gpu: 1 }
  - { at: 40s, replaceFile: { file: capacity-scheduler.xml, with: next-capacity-scheduler.xml } }
  - { at: 4m, loseRack: /rack-d }
  - { at: 5m, killJob: notebook }
