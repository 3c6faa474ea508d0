name: ci

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  debian:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    container:
      image: debian:12
      # The tests mount overlays, which takes privileges and a /tmp that is not itself on an overlay. They also check
      # that killed processes are gone, which takes an init.
      options: --privileged --init --volume /tmp
    steps:
      - run: apt-get update -qq && apt-get install -qq --no-install-recommends ca-certificates curl git
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run

  macos:
    runs-on: macos-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - run: scripts/test -L unit
