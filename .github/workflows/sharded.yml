# Call this for an issue that is too large for one machine. docs/github.md shows how.
name: regreen in shards

on:
  workflow_call:
    inputs:
      regreen-repository:
        description: Where this workflow is, as OWNER/NAME. A called workflow cannot find that out.
        type: string
        required: true
      regreen-ref:
        type: string
        required: true
      shards:
        type: number
        default: 4
      setup-command:
        description: Installs what the tests need, on each machine.
        type: string
        default: ""
      test-command:
        type: string
        default: ""
      model:
        type: string
        default: ""
      max-cost:
        description: For each shard, in US dollars.
        type: string
        default: ""
      base-url:
        type: string
        default: ""
      trust-project:
        type: string
        default: ""
      jobs:
        type: string
        default: ""
    secrets:
      api-key:
        required: false

env:
  SETUP_COMMAND: ${{ inputs.setup-command }}

jobs:
  plan:
    runs-on: ubuntu-latest
    outputs:
      shards: ${{ steps.regreen.outputs.shards }}
      commit: ${{ steps.regreen.outputs.commit }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          repository: ${{ inputs.regreen-repository }}
          ref: ${{ inputs.regreen-ref }}
          path: .regreen/action
          persist-credentials: false
      - id: regreen
        uses: ./.regreen/action
        with:
          mode: plan
          shards: ${{ inputs.shards }}

  shard:
    needs: plan
    if: needs.plan.outputs.shards != ''
    runs-on: ubuntu-latest
    permissions:
      contents: read
      issues: read
      pull-requests: read
    strategy:
      fail-fast: false
      matrix:
        index: ${{ fromJSON(needs.plan.outputs.shards) }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ needs.plan.outputs.commit }}
          persist-credentials: false
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          repository: ${{ inputs.regreen-repository }}
          ref: ${{ inputs.regreen-ref }}
          path: .regreen/action
          persist-credentials: false
      - run: bash -e -c "$SETUP_COMMAND"
      - uses: ./.regreen/action
        with:
          mode: shard
          shard: ${{ matrix.index }}/${{ inputs.shards }}
          commit: ${{ needs.plan.outputs.commit }}
          results: ${{ runner.temp }}/results/${{ matrix.index }}.json
          api-key: ${{ secrets.api-key }}
          test-command: ${{ inputs.test-command }}
          model: ${{ inputs.model }}
          max-cost: ${{ inputs.max-cost }}
          base-url: ${{ inputs.base-url }}
          trust-project: ${{ inputs.trust-project }}
          jobs: ${{ inputs.jobs }}
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: regreen-shard-${{ matrix.index }}
          path: ${{ runner.temp }}/results

  merge:
    needs: [plan, shard]
    # Also after a shard has failed, to say so on the issue.
    if: ${{ !cancelled() && needs.plan.outputs.shards != '' }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ needs.plan.outputs.commit }}
          persist-credentials: false
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          repository: ${{ inputs.regreen-repository }}
          ref: ${{ inputs.regreen-ref }}
          path: .regreen/action
          persist-credentials: false
      - run: bash -e -c "$SETUP_COMMAND"
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: regreen-shard-*
          path: ${{ runner.temp }}/results
      - uses: ./.regreen/action
        with:
          mode: merge
          commit: ${{ needs.plan.outputs.commit }}
          results: ${{ runner.temp }}/results
          trust-project: ${{ inputs.trust-project }}
          test-command: ${{ inputs.test-command }}
