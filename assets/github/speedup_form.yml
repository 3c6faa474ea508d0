name: Speed up a spec
description: Have repeated set-up shared with TestProf, without making any test weaker.
title: "[TestProf] "
labels: [test-prof]
body:
  - type: input
    id: path
    attributes:
      label: File path
      description: A spec, several, or a folder.
      placeholder: spec/models/order_spec.rb
    validations:
      required: true
