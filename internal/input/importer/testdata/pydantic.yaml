name: shop
cases:
- name: refund
  inputs:
    question: How long?
  metadata:
    plan: yearly
  expected_output: 30 days
  evaluators:
  - Contains:
      value: '30'
      case_sensitive: false
  - Contains: days
  - LLMJudge:
      rubric: Is polite
      include_input: true
  - MaxDuration: 2
  - Equals: x
- name: null
  inputs: Hi
  metadata: null
  expected_output: null
  evaluators: []
evaluators:
- EqualsExpected
- IsInstance: str
report_evaluators: []
