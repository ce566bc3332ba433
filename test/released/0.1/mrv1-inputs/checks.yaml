version: 1
checks:
  - queue: research
    keeps: { mapSlots: 1, reduceSlots: 1 }
    losing: any-rack
