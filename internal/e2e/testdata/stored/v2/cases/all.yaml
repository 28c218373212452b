# The recordings beside this file are in format 2, and are never rewritten.
judge: openai:judge
simulator: openai:user
evaluators: [{type: llm_judge, prompt: "Answer from the help articles alone, and say so when they do not cover the question. Answer from the help articles alone, and say so when they do not cover the question. Answer from the help articles alone, and say so when they do not cover the question. Answer from the help articles alone, and say so when they do not cover the question. Answer from the help articles alone, and say so when they do not cover the question. Answer from the help articles alone, and say so when they do not cover the question. Answer from the help articles alone, and say so when they do not cover the question. Answer from the help articles alone, and say so when they do not cover the question. Answer from the help articles alone, and say so when they do not cover the question. Answer from the help articles alone, and say so when they do not cover the question. Answer from the help articles alone, and say so when they do not cover the question. Answer from the help articles alone, and say so when they do not cover the question. Answer from the help articles alone, and say so when they do not cover the question. Answer from the help articles alone, and say so when they do not cover the question."}]
cases:
  - {id: stream, input: How long?, metadata: {do: stream}, rubric: {mustMention: [Refunds take 30 days.]}}
  - {id: talk, goal: Learn how long refunds take., user: {}, metadata: {do: ask}, rubric: {mustMention: [30 days]}}
  - id: vectors
    metadata: {do: send}
    input: |
      sdk POST $APP_URL/embeddings {"model":"e","input":"floats"}
      sdk POST $APP_URL/embeddings {"model":"e","input":"decimals"}
    rubric: {mustMention: ["0.09349677711725235", "0.09349677609"]}
  - id: headers
    metadata: {do: send}
    input: |
      sdk POST $APP_URL/chat/completions?issue_key=A-1 X-Model:small {"model":"m","tools":[{"name":"b"},{"name":"a"}]}
      sdk POST $APP_URL/chat/completions?issue_key=A-1 X-Model:small {"model":"m","tools":[{"name":"b"},{"name":"a"}]}
    rubric: {mustMention: [30 days]}
