name: Ask regreen
description: Have a tedious change made, and get a pull request with the evidence for it.
title: "[regreen] "
labels: [regreen]
body:
  - type: dropdown
    id: recipe
    attributes:
      label: Recipe
      # The folder of a recipe of your own, or of a codemod, can be an option too.
      options: [enzyme-to-rtl, jest-to-vitest, unittest-to-pytest, speedup, fix, codemod]
    validations:
      required: true
  - type: textarea
    id: paths
    attributes:
      label: Paths
      description: Files or folders, one a line. Only fix needs none.
  - type: textarea
    id: instructions
    attributes:
      label: Instructions
      description: Rules cannot follow these, so with any, a model does all the work.
