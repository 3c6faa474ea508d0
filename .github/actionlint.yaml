paths:
  .github/workflows/regreen.yml:
    ignore:
      # GitHub added this key after actionlint's last release.
      - '^unexpected key "queue" for "concurrency" section'
