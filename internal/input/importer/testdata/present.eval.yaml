name: shop
providers: [shop_agent]
prompts: ["{{ input }}"]
threshold: 0.9
evaluate_options: {repeat: {count: 2, strategy: pass_all}}
assert: [{type: icontains-any, value: [sorry, alas], negate: true, required: true}]
tests:
  - id: window
    vars:
      input:
        - {role: system, content: Be brief.}
        - {role: user, content: [{type: text, value: Is this right?}, {type: file, value: right.md}, {type: image, value: dot.png}]}
      expected_output: Yes.
    assert:
      - Agrees with {{ expected_output }}
      - Is short.
      - {metric: close, type: ends-with, value: days., weight: 2}
      - {type: llm-rubric, value: [{id: tone, outcome: Is polite., weight: 2, score_ranges: {0: Rude., 8: Warm.}}, {id: fact, outcome: Names a number., required: true}]}
      - {type: "trajectory:tool-used", value: {name: search, min: 1, max: 2}}
      - {type: skill-used, value: refunds}
  - id: talk
    execution: {skip_defaults: true}
    turns: [{input: Hello., assert: [Greets.]}, {input: Bye.}]
