# Save as .github/workflows/evals.yml. It needs no Go, only Assay's wheel for Linux in wheels/.
name: evals
on: pull_request
permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: pip install -r requirements.txt
      - run: pip install --no-index --find-links wheels assay-llm-gate
      - run: assay run
        env:
          ASSAY_OUT: reports
          ASSAY_REPORT: html
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: reports
