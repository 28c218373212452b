description: Shop
env: {OPENAI_API_KEY: test-key-0000}
prompts: [file://chat.json]
providers:
  - {id: "openai:chat:gpt-5-mini", config: {temperature: 0, apiKey: test-key-0000}}
  - {id: "http://localhost:8080", config: {headers: {X-Team: test-key-0000}}}
assertionTemplates:
  polite: {type: llm-rubric, value: "It is polite about {{item}}."}
defaultTest:
  vars: {shop: Acme}
  options: {provider: "anthropic:messages:claude-haiku-4-5"}
tests:
  - vars: {item: [boots, hats]}
    assert:
      - {type: contains, value: "{{item}}"}
      - {type: not-icontains-any, value: [sorry, 404]}
      - $ref: "#/assertionTemplates/polite"
  - description: weighted
    vars: {item: socks}
    threshold: 0.9
    assert:
      - type: assert-set
        threshold: 0.5
        assert:
          - {type: latency, threshold: 200, weight: 3}
          - {type: cost, threshold: 0.001}
      - {type: levenshtein, value: Yes., metric: close}
      - {type: is-json, value: {required: [price]}, weight: 0}
  - vars: {item: gloves}
    options: {transform: output.trim()}
    assert:
      - {type: not-javascript, value: output.length > 5}
      - {type: regex, value: "(?<=a)b"}
      - {type: equals, value: "{{ item | upper }}"}
      - {type: rouge-n, value: Gloves.}
  - file://tests.csv
  - file://missing.yaml
