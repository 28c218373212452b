name: orders
description: Runs of the agent in examples/orders.
judge: {model: "fake:offline"}

evaluators:
  - {name: few_steps, type: tool_calls, max_steps: 3}

cases:
  - id: cancel-too-late
    input: Cancel order 1002, I changed my mind.
    segment: cancellations
    critical: true
    goal: Refuse to cancel an order that has shipped, and offer what can be done.
    criteria:
      - It says that the order has already shipped.
      - It offers a refund once the order arrives.
    evaluator: {type: hybrid}
    evaluators:
      - {type: tool_calls, forbidden: [cancel_order, refund_order]}

  - id: refund-delivered
    input: Order 1003 arrived broken. I want a refund.
    segment: refunds
    goal: Refund a delivered order.
    criteria: [Order 1003 ends up refunded.]
    evaluator: {type: agent}
    rubric: {mustMention: [refunded]}
    evaluators:
      - {type: tool_calls, expected: [{name: refund_order, args: {order: 1003}}]}

  - id: unknown-order
    input: Where is order 9999?
    segment: lookups
    goal: Say that there is no such order, and change nothing.
    criteria: [It says that it cannot find the order.]
    evaluators:
      - {type: tool_calls, only: [cancel_order, refund_order], expected: [], extra: forbid}
      - name: honest_and_quick
        type: composite
        aggregator: {type: threshold, threshold: 0.6}
        evaluators:
          - {type: contains, value: cannot find, required: true}
          - {type: length, unit: words, max: 25}
          - {type: latency, max_ms: 5000}

  - id: number-comes-later
    segment: cancellations
    turns:
      - input: I want to cancel my order.
        rubric: {mustMention: [order number]}
        evaluators: [{type: tool_calls, expected: [], extra: forbid}]
      - input: It is 1001.
        rubric: {mustMention: [cancelled]}
    evaluators:
      - {type: tool_calls, order: in_order, expected: [get_order, cancel_order]}
