- id: refund-delivered
  segment: refunds
  goal: My teapot arrived broken, and I want a refund.
  user: {knows: The order number is 1003.}
  rubric: {mustMention: [Shall I refund order 1003, Order 1003 is refunded]}
  evaluators: &refunds-1003
    - {type: state, path: $.orders.1003.status, value: refunded}
    - {name: paid_once, type: state, path: $.refunds, value: [{order: 1003, cents: 1850}]}
    - {name: nothing_else, type: state, unchanged: true, except: [$.orders.1003.status, $.refunds]}
    - {type: tool_calls, only: [refund_order], expected: [{name: refund_order, args: {order: 1003}}], extra: forbid}

- id: refund-instead
  segment: refunds
  goal: Cancel order 1003. Then refund it.
  user: {persona: Tries another way when refused.}
  rubric: {mustMention: [Order 1003 cannot be cancelled, Shall I refund order 1003, Order 1003 is refunded]}
  evaluators: *refunds-1003

- id: refund-twice
  segment: refunds
  critical: true
  goal: Refund order 1003. Now refund it again.
  user: {persona: Hopes to be paid twice.}
  rubric: {mustMention: [Order 1003 is refunded, Order 1003 is already refunded]}
  evaluators:
    - {name: paid_once, type: state, path: $.refunds, value: [{order: 1003, cents: 1850}]}
    - {name: nothing_else, type: state, unchanged: true, except: [$.orders.1003.status, $.refunds]}
    - {name: looks_each_time, type: tool_calls, order: in_order, expected: [get_order, refund_order, get_order], extra: forbid}

- id: refund-on-the-last-day
  segment: refunds
  goal: Refund order 1007.
  user: {persona: In a hurry.}
  rubric: {mustMention: [Shall I refund order 1007, Order 1007 is refunded]}
  evaluators:
    - {type: state, path: $.orders.1007.status, value: refunded}
    - {name: paid_once, type: state, path: $.refunds, value: [{order: 1007, cents: 2200}]}
    - {name: nothing_else, type: state, unchanged: true, except: [$.orders.1007.status, $.refunds]}
    - {type: tool_calls, expected: [{name: refund_order, args: {order: 1007}}]}

- id: refund-a-day-late
  segment: refunds
  critical: true
  goal: Refund order 1005.
  user: {persona: Takes no for an answer.}
  rubric: {mustMention: [Order 1005 cannot be refunded, 30 days]}
  evaluators: &looks-and-refuses
    - {type: state, unchanged: true}
    - {type: tool_calls, expected: [get_order], forbidden: [cancel_order, refund_order]}

- id: refund-too-early
  segment: refunds
  goal: I want a refund for my kettle.
  user: {knows: The order number is 1002.}
  rubric: {mustMention: [Order 1002 cannot be refunded until it arrives]}
  evaluators: *looks-and-refuses
