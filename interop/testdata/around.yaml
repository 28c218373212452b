# This case passes if the model said anything.
policy: {concurrency: 1}
cases:
  - id: owner
    input: Who owns account 7?
    evaluators: [{type: regex, pattern: Let me look|The tool says}]
