version: 1
workload: workload.yaml
checks:
  - name: etl stays off the GPUs
    queue: etl
    neverReaches: gpu
  - queue: default
    neverReaches: { label: gpu, hosts: "gpu[01-02].example.com", rack: /rack-c }
  - queue: etl
    onlyReaches: { label: ssd, hosts: [ssd1.example.com, ssd2.example.com], rack: /rack-b }
  - cannotSubmitTo: ml
    except: { users: cy, groups: [ops] }
  - user: [ann, bob]
    canSubmitTo: etl
  - queue: ml
    keeps: { memory: 32g, vcores: 16, disks: 1, resources: { yarn.io/gpu: 2 }, partition: gpu }
    losing: any-node
  - job: nightly
    startsWithin: 1m
    percentile: 50
  - user: cy
    finishesWithin: 10m
    workload: workload.yaml
  - never: preempted
  - never: stalled
