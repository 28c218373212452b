# A case for each thing that the list and its search must cope with.
policy: {mutate: true}
cases:
  - id: refund-late
    input: Is a late refund possible?
    tags: [money]
    output: No refund after a month.
    evaluators: [{type: contains, value: ask us, severity: miss}]
  - id: refund
    input: How long does it take?
    tags: [money]
    output: In the first run. It takes **ten** days.
    evaluators: [{type: regex, value: .}]
  - id: shuffled
    input: And then?
    output: Some days take ten.
    evaluators: &any [{type: regex, value: .}]
  - id: spanish
    input: ¿Cuándo llega?
    output: {answer: Mañana., passages: [{id: p1, title: Envíos, text: Couriers ride on Tuesdays.}]}
    evaluators: *any
  - id: arabic
    input: هل يعمل مع iPhone الجديد؟
    output: iPhone يعمل مع تطبيق Wallet منذ العام الماضي
    evaluators: [{type: equals, value: "yes", severity: miss}]
  - id: judged
    input: What if it breaks?
    output: We replace it for life.
    evaluators: [{type: llm_judge, prompt: "Is it right?"}]
  - id: talk
    turns:
      - {input: Hello., output: Hello there.}
      - {input: My parcel is soggy., output: Sorry.}
    evaluators: *any
  - id: flaky
    input: Is it open?
    trials: {pass: all}
    outputs: [Open., Shut., Open.]
    evaluators: [{type: equals, value: Open., severity: miss}]
  - id: agent
    input: Book both trips.
    output:
      transcript:
        - {role: user, content: Book both trips.}
        - role: assistant
          tool_calls: [{id: "1", name: book_trip, args: &first {cabin: economy, flights: [{number: HAT001, date: "2027-05-01"}]}}]
        - {role: tool, tool_results: [{id: "1", name: book_trip, content: booked}]}
        - role: assistant
          tool_calls:
            - id: "2"
              name: book_trip
              args:
                cabin: economy
                flights: [&a {number: HAT002, date: "2027-05-20"}, &b {number: HAT003, date: "2027-05-21"}, &c {number: HAT004, date: "2027-05-22"}, {number: HAT005, date: "2027-05-23"}]
        - {role: tool, tool_results: [{id: "2", name: book_trip, content: booked}]}
        - {role: assistant, content: Both are booked.}
    evaluators:
      - type: tool_calls
        expected:
          - {name: book_trip, args: *first}
          - {name: book_trip, args: {cabin: economy, flights: [*a, *b, *c, {number: HAT005, date: "2027-05-24"}]}}
