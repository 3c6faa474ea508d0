AllCops:
  # The probes run in whatever Ruby the user's project has.
  TargetRubyVersion: 2.7
  NewCops: enable
  SuggestExtensions: false
  Exclude:
    - '.venv/**/*'
    - 'build/**/*'
    - 'build-*/**/*'
    - 'evals/cases/**/*'
    - 'tests/rules/**/*'
    - '**/node_modules/**/*'

Metrics/AbcSize:
  Max: 25

# Each `&.` and each block counts as a branch, and the probes must expect anything to be missing.
Metrics/CyclomaticComplexity:
  Max: 9

Metrics/PerceivedComplexity:
  Max: 9

Metrics/MethodLength:
  Max: 20
