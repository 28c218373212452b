prompts:
  - label: look
    raw: '[{"role": "system", "content": "You work for {{shop}}."}, {"role": "user", "content": [{"type": "text", "text": "{{question}}"}, {"type": "image_url", "image_url": {"url": "data:image/png;base64,{{photo}}"}}]}]'
providers:
  - id: openai:gpt-4o
    config:
      temperature: 0.2
      tool_choice: {type: function, function: {name: refund}}
      tools: [{type: function, function: {name: refund, parameters: {type: object, required: [id]}}}]
      response_format: {type: json_object}
  - {id: "anthropic:messages:claude-opus-4-7", config: {temperature: 0, max_tokens: 500}}
  - {id: "anthropic:claude-sonnet-4-20250514", config: {temperature: 0}}
  - {id: "openrouter:acme/small", config: {apiKey: test-key-0000, frobnicate: true}}
  - replicate:acme/large
defaultTest:
  vars: {shop: Acme, photo: "file://dot.png"}
  options: {provider: "google:gemini-2.5-flash"}
tests:
  - &twice
    vars: {question: What is this?}
    assert: [{type: factuality, value: A dot.}, {type: is-valid-openai-tools-call}]
  - *twice
  - vars: {question: Is it red?, loop: "{{loop}}"}
    assert:
      - {type: llm-rubric, value: Rate it from 1 to 5.}
      - {type: llm-rubric, value: "It speaks for {{shop}}.", provider: "openai:gpt-5"}
      - {type: not-contains, value: "sorry {{nmae}}"}
      - {type: not-trajectory:tool-used, value: [delete, cancel]}
