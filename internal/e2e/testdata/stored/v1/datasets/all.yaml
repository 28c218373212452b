# The files around this one were written by the first release, and are never rewritten.
name: all
judge: {model: "fake:offline", samples: 2}
embeddings: {model: "fake:offline"}
policy: {pass_rate: 0.5, fail_on_regression: any, min_caught: 0.5, floors: {segments: {billing: 0.5}}}
cases:
  - id: answer
    input: How long do refunds take?
    category: positive
    segment: billing
    tags: [money]
    rubric: {mustMention: [30 days]}
    evaluators: [{type: similar, value: Refunds take 30 days.}]
    output: &right {answer: Refunds take 30 days., passages: [{id: p, text: Refunds take 30 days.}], citations: [p], latency_ms: 5}
  - id: flaky
    input: How long do refunds take?
    category: positive
    outputs: [*right, &wrong {answer: Ask the moon., passages: [{id: p, text: Refunds take 30 days.}]}]
  - {id: labelled, input: How long do refunds take?, category: positive, output: *wrong, label: pass}
