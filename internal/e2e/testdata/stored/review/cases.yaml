redact: ['\w+@example\.com']
normalize: ['A-\d{4}']
evaluators: [{type: not_contains, value: sorry}]
cases:
  - id: cited
    input: Whom do I ask?
    history: [{role: user, content: Hello.}, {role: assistant, content: Hi.}]
    output: {answer: "Write to\nhelp@example.com", confidence: high, passages: [{id: p, title: Help, text: Order A-1001}], citations: [p]}
  - id: talk
    turns:
      - {input: Cancel A-1001., output: {answer: Done., tool_calls: [{name: cancel, args: {why: late, id: 1}}], state: {open: 0}}}
  - {id: trials, outputs: [One., Two.]}
  - {id: known, output: sorry, known_failure: It apologises.}
