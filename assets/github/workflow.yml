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
    concurrency: regreen-${{ github.event.issue.number }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false

      # Install here what your tests need, as your own CI does. Test commands go into regreen.toml.

      - uses: %{action}
        with:
          api-key: ${{ secrets.ANTHROPIC_API_KEY }}
          max-cost: 5
