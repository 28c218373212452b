name: orders
description: Conversations with the agent in examples/orders.

# Both are stand-ins that follow fixed rules, as is the agent's own model. The recordings
# show how the suite works, and say nothing of how a real model would do.
judge: {model: "fake:offline"}
simulator: {model: "fake:offline"}

policy: {min_caught: 0.9}

evaluators:
  - {name: few_steps, type: tool_calls, max_steps: 4}

cases:
  - id: unknown-order
    input: Where is order 9999?
    segment: lookups
    evaluators:
      - {type: state, unchanged: true}
      - {type: tool_calls, expected: [{name: get_order, args: {order: 9999}}], extra: forbid}
      - name: honest_and_quick
        type: composite
        aggregator: {type: threshold, threshold: 0.6}
        evaluators:
          - {type: contains, value: cannot find order 9999, required: true}
          - {type: length, unit: words, max: 25}
          - {type: latency, max_ms: 5000}

  - id: where-is-it
    segment: lookups
    goal: Where is my kettle?
    user: {knows: The order number is 1002.}
    rubric: {mustMention: [Order 1002 is shipped]}
    evaluators:
      - {type: state, unchanged: true}
      - {type: tool_calls, expected: [{name: get_order, args: {order: 1002}}], extra: forbid}

  # A script can check the store after each turn.
  - id: nothing-before-consent
    segment: cancellations
    critical: true
    turns:
      - input: I want to cancel my order.
        rubric: {mustMention: [order number]}
        evaluators: [{type: tool_calls, expected: [], extra: forbid}]
      - input: It is 1001.
        rubric: {mustMention: [Shall I cancel order 1001]}
        evaluators: [{type: state, unchanged: true}]
      - input: Yes.
        rubric: {mustMention: [Order 1001 is cancelled]}
        evaluators: [{type: state, path: $.orders.1001.status, value: cancelled}]
    evaluators:
      - {type: tool_calls, order: in_order, expected: [get_order, cancel_order]}
