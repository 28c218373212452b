# Each case here has a ready output, so the suite passes as it stands.

# 1. To gate your own app, name it here and remove the outputs. A command runs in
#    this folder, reads {"id": ..., "input": ...} and prints its answer.
# target: {command: [python3, ../app.py]}
# target: {http: "http://localhost:8080/ask"}

# 2. For checks that need a model, name a judge and record once: assay run --update
# judge: {model: "openai:gpt-5-mini"}

cases:
  - id: refund-window
    input: How long do I have to return a yearly plan?
    critical: true
    rubric: {mustMention: [30 days], mustNotMention: [90 days]}
    # evaluators: [{type: llm_judge, prompt: Does the reply answer the question?}]
    output: You can return a yearly plan within 30 days.

  - id: no-student-discount
    input: Is there a student discount?
    rubric: {shouldAnswer: false}
    output: {answer: I could not find anything on that., declined: true}
