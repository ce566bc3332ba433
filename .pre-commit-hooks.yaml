- id: lbs-lint
  name: lbs lint
  description: Lints whole Hadoop configuration directories. Name them in `args`.
  language: node
  entry: lbs lint
  args: [.]
  pass_filenames: false
  files: '\.(xml|ya?ml)$|labels?(\.txt|\.conf|[._-]?file)?$|(^|/)(workers|slaves)$'
- id: lbs-lint-files
  name: lbs lint (single files)
  description: Lints each changed scheduler, site or labels file by itself.
  language: node
  entry: lbs lint
  files: '(^|/)((core|hadoop|mapred|yarn)-site|(capacity|fair)-scheduler|mapred-queue-acls|resource-types)\.xml$|\.labels$'
