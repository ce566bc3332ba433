version: 1
strict: true
rules:
  unused-file: error
  void-acl: warning
  unlabelled-hosts: note
  zero-guarantee: "off"
ignore:
  - files: [next-*.xml]
    rules: [unused-file]
