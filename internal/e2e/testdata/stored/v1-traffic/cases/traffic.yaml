judge: openai:judge
normalize: ['\d{4}-\d\d-\d\d']
redact: ['\d{16}']
cases:
  - id: search # not a model call, and two requests that format 1 could not tell apart
    metadata: {do: send}
    input: |
      wired GET $APP_URL/search?issue_key=A-1&q=refunds
      wired GET $APP_URL/search?issue_key=A-2&q=refunds
    rubric: {mustMention: ['A-1"}|{"found": "issue_key=A-2']}
  - id: header
    metadata: {do: send}
    input: wired POST $APP_URL/chat/completions X-Model:small {"messages":[{"content":"Today is 2027-01-04."}],"card":4111111111111111}
    rubric: {mustMention: [30 days]}
  - id: tools # the judge was not shown the call
    metadata: {do: send}
    input: wired POST $APP_URL/chat/completions {"model":"m","messages":[{"content":"cancel for 4111111111111111"}]}
    evaluators: [{type: llm_judge, prompt: "Is it right?"}]
  - input: Is 4111111111111111 due? # its id has the number, and its answer has a date
    output: On 2027-03-01.
    evaluators: [{type: llm_judge, prompt: "Is it right?"}]
