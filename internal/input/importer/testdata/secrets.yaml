# Each secret is "hidden", 8675309, or SHAPED, which the test replaces with text in the shape of a key.
env: {OPENAI_API_KEY: hidden}
prompts: ["{{q}}"]
providers:
- {id: "openai:gpt-4o", config: {apiKey: hidden, headers: {X-A: hidden}, passthrough: {api_key: hidden, max_tokens: 5}, extra_body: {auth: {token: hidden}}}, env: {OPENAI_API_KEY: hidden}}
- {id: "https://u:hidden@shop.example/a?api_key=hidden", config: {method: POST, headers: {X-Api-Key: hidden, Cookie: hidden, X-Who: SHAPED, X-Secret-Id: hidden, X-Access-Token: 8675309}, body: {q: "{{prompt}}"}}}
- {id: http, config: {url: "https://shop.example", method: POST, body: {q: "{{prompt}}", password: hidden}}}
- {id: http, config: {request: "POST / HTTP/1.1\nAuthorization: hidden"}}
- "exec: ./app --api-key hidden"
- "exec: env API_KEY=hidden ./app"
- "exec: ./app -H 'Authorization: Bearer hidden' x"
- {id: "file://app.py", config: {token: hidden, aws: {secretAccessKey: hidden, accessKeyId: hidden}, db: "postgres://u:hidden@shop.example/d", keys: [SHAPED]}}
- {id: "bedrock:anthropic.claude-3", config: {secretAccessKey: hidden}}
- "webhook:https://shop.example/?token=hidden"
- {id: "openai:x", config: {apiBaseUrl: "https://u:hidden@shop.example/v1"}}
tests:
- vars: {q: a}
  provider: {id: "openai:x", config: {apiKey: hidden}}
  assert:
  - {type: llm-rubric, value: ok, provider: {id: "openai:y", config: {apiKey: hidden}}}
  - {type: webhook, value: "https://shop.example/h?token=hidden"}
  - {type: javascript, value: "true", config: {apiKey: hidden}}
- {vars: {q: b}, provider: "https://shop.example/?key=hidden", assert: [{type: contains, value: a}]}
- {vars: {q: c}, provider: "exec: app --token hidden", assert: [{type: contains, value: a}]}
