judge: fake:offline
cases:
  - {id: asks, input: Hello, metadata: {do: ask}, rubric: {mustMention: [recorded]}}
  - {id: streams, input: Is this a recorded reply, metadata: {do: stream}, evaluators: [{type: llm_judge, prompt: "Is it a recorded reply?"}]}
