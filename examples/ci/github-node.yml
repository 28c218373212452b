# Save as .github/workflows/evals.yml. It needs no Go, only Assay's npm package among your devDependencies.
name: evals
on: pull_request
permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: npm ci
      - run: npx --no-install assay run # without the flag, npx could fetch another project of that name
        env:
          ASSAY_OUT: reports
          ASSAY_REPORT: html
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: reports
