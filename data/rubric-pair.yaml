name: better
question: |
  Task: {task}
  Answer A: {output_a}
  Answer B: {output_b}

  Which answer does the task better? Their order and their length do not matter.
scale: [A, B, tie]
swap: [output_a, output_b]
