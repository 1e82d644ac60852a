name: quality
question: |
  Task: {task}
  Response: {output}

  How well does the response do the task? 1 is wrong or useless, 3 is partly right, and 5 is right and complete.
scale: 1:5
