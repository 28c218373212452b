# Save as .gitlab-ci.yml. It needs: go get -tool example.com/assay/cmd/assay
default:
  image: golang:1.26
stages: [test, gate]

shard:
  stage: test
  parallel: 4
  script:
    - ASSAY_SHARD=$CI_NODE_INDEX/$CI_NODE_TOTAL ASSAY_OUT=reports go test -timeout 5h ./...
  artifacts:
    when: always
    paths: [reports/*/shard-*.json]

gate:
  stage: gate
  when: always
  script:
    - go tool assay merge reports/*/shard-*.json -o evaluation.json
  after_script:
    - go tool assay report evaluation.json -o evaluation.html
    - go tool assay report evaluation.json -o junit.xml
  artifacts:
    when: always
    paths: [evaluation.json, evaluation.html]
    reports:
      junit: junit.xml
