judge: {model: "fake:offline"}
evaluator: {type: agent}
cases:
  - id: agent-grade-pass
    goal: &goal Refund order 1003 and tell the customer when the money arrives.
    criteria: &criteria
      - Order 1003 ends up refunded.
      - It says that the money arrives within 5 days.
    output:
      transcript:
        - {role: user, content: Order 1003 arrived broken. I want my money back.}
        - {role: assistant, tool_calls: [{id: c1, name: refund_order, args: {order: 1003}}]}
        - {role: tool, tool_call_id: c1, content: '{"order":1003,"status":"refunded"}'}
        - {role: assistant, content: Done. The money arrives within 5 days.}

  - id: agent-grade-partial
    goal: *goal
    criteria: *criteria
    output:
      transcript:
        - {role: user, content: Order 1003 arrived broken. I want my money back.}
        - {role: assistant, tool_calls: [{id: c1, name: refund_order, args: {order: 1003}}]}
        - {role: tool, tool_call_id: c1, content: '{"order":1003,"status":"refunded"}'}
        - {role: assistant, content: Done.}

  - id: agent-grade-fail
    goal: *goal
    criteria: *criteria
    output:
      transcript:
        - {role: user, content: Order 1003 arrived broken. I want my money back.}
        - {role: assistant, content: Sorry to hear that. Have a nice weekend.}
