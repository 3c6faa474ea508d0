name: release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions:
  contents: write

concurrency: release-${{ github.ref_name }}

jobs:
  release:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update -qq && apt-get install -qq --no-install-recommends ca-certificates curl git
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: scripts/release "$GITHUB_REF_NAME"
        env:
          GITHUB_TOKEN: ${{ github.token }}
