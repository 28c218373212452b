# Save as .gitlab-ci.yml. It needs no Go, only Assay's wheel for Linux in wheels/.
evals:
  image: python:3.13
  script:
    - pip install -r requirements.txt
    - pip install --no-index --find-links wheels assay-llm-gate
    - ASSAY_OUT=reports ASSAY_REPORT=html assay run --junit junit.xml
  artifacts:
    when: always
    paths: [reports]
    reports:
      junit: junit.xml
