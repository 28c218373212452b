# Save as .gitlab-ci.yml. It needs no Go, only Assay's npm package among your devDependencies.
evals:
  image: node:24
  script:
    - npm ci
    # Without --no-install, npx could fetch another project of that name.
    - ASSAY_OUT=reports ASSAY_REPORT=html npx --no-install assay run --junit junit.xml
  artifacts:
    when: always
    paths: [reports]
    reports:
      junit: junit.xml
