version: 1
engine: mrv1
nodes:
  - hosts: node[01-10].example.com
    vcores: 4
    mapSlots: 4
    reduceSlots: 2
groups:
  billing: [finance]
