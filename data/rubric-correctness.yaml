name: correctness
question: |
  Question: {task}
  Reference answer: {reference}
  Given answer: {output}

  Does the given answer say the same as the reference answer? Its wording does not matter.
scale: [yes, no]
