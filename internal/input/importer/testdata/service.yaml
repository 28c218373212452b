prompts: ["Answer: {{question}}"]
providers:
  - id: https://shop.test/ask?key=test-key-0000
    config:
      method: POST
      headers: {Authorization: Bearer test-key-0000, X-Team: "{{ env.TEAM }}"}
      body: {text: "{{prompt}}", plan: "{{plan}}"}
      transformResponse: json.reply[0].text
  - id: http
    label: logic
    config:
      url: http://shop.test/v2
      method: post
      body: '{"q": {{ prompt | dump }}{% if plan %}, "plan": "{{plan}}"{% endif %}}'
      transformResponse: (json) => json.parts.join("")
  - {id: http, label: get, config: {url: "http://shop.test/?q={{prompt}}"}}
tests:
  - {vars: {question: How long?, plan: yearly}, assert: [{type: contains, value: days}]}
  - {vars: {question: How much?}}
