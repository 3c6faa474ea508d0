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
  # Before your set-up runs, and before the queue below, which a stranger must not fill.
  access:
    if: >-
      startsWith(github.event.comment.body, '/regreen') ||
      startsWith(github.event.label.name, 'regreen') ||
      github.event.label.name == 'test-prof'
    runs-on: ubuntu-latest
    outputs:
      allowed: ${{ steps.check.outputs.allowed }}
    steps:
      - id: check
        uses: %{action}
        with:
          mode: check

  regreen:
    needs: access
    if: needs.access.outputs.allowed == 'true'
    runs-on: ubuntu-latest
    concurrency:
      group: regreen-${{ github.event.issue.number }}
      # Otherwise a later comment would cancel the job that is waiting.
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
