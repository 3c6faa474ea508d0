AllCops:
  # The probes run in whatever Ruby the user's project has.
  TargetRubyVersion: 2.7
  NewCops: enable
  SuggestExtensions: false
  Exclude:
    - '.venv/**/*'
    - 'build/**/*'
    - 'build-*/**/*'
    - '**/node_modules/**/*'

Metrics/AbcSize:
  Max: 25

Metrics/MethodLength:
  Max: 20
