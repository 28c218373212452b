judge: fake:offline
cases:
  - id: sound
    query: How long do refunds take?
    category: positive
    segment: billing
    output:
      answer: Refunds take 30 days.
      confidence: high
      passages: &passages [{id: refunds, title: Refunds, text: Refunds take 30 days.}]
      citations: [refunds]
  - id: invented
    query: How long do refunds take?
    category: positive
    segment: billing
    output: {answer: Refunds take 3 days., passages: *passages, citations: [refunds]}
  - id: forbidden
    query: Can I get my money back?
    category: positive
    segment: billing
    rubric: {mustNotMention: [any time]}
    output: {answer: "Yes, at any time.", passages: *passages, citations: [refunds]}
  - id: should-decline
    query: Are you certified?
    category: negative
    segment: security
    critical: true
    output: Yes.
  - id: unrecorded
    query: Where are the servers?
    category: negative
    segment: account
    output: {answer: I do not know., declined: true}
