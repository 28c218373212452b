dataset: shop
execution:
  target: default
  trials: {count: 3, strategy: pass_at_k}
tests:
  - id: plain
    criteria: Names the price.
    input: How much are boots?
    expected_output: [{role: assistant, content: They cost 80.}]
  - id: weighted
    criteria: Names the price.
    input: [{role: system, content: Be brief.}, {role: user, content: "And hats?"}]
    execution:
      evaluators:
        - {name: right, type: llm_judge, prompt: right.md, weight: 3}
        - name: frugal
          type: composite
          aggregator: {type: threshold, threshold: 0.5}
          evaluators:
            - {name: quick, type: latency, threshold: 5000}
            - {name: cheap, type: cost, budget: 0.10}
  - id: tools
    input: Order boots.
    execution:
      evaluators:
        - {name: often, type: tool_trajectory, mode: any_order, minimums: {search: 2}}
        - {name: steps, type: tool_trajectory, mode: exact, expected: [{tool: search, args: any}, {tool: order, args: {item: boots}}]}
        - {name: own, type: code_judge, script: [node, judge.js]}
