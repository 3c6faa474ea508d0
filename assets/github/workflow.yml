name: regreen

on:
  issues:
    types: [labeled]
  issue_comment:
    types: [created]

permissions:
  contents: write
  issues: write
  pull-requests: write

jobs:
  regreen:
    # This only saves starting a runner. regreen itself checks that the sender may write.
    if: >-
      startsWith(github.event.comment.body, '/regreen') ||
      startsWith(github.event.label.name, 'regreen') ||
      github.event.label.name == 'test-prof'
    runs-on: ubuntu-latest
    concurrency:
      group: regreen-${{ github.event.issue.number }}
      # Otherwise anyone's comment would cancel the job that is waiting.
      queue: max
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false

      # Install here what your tests need, as your own CI does. Test commands go into regreen.toml.

      - uses: %{action}
        with:
          api-key: ${{ secrets.ANTHROPIC_API_KEY }}
          max-cost: 5
