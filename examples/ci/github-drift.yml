# Save as .github/workflows/drift.yml. Replay cannot see a provider's model change,
# so this calls the models afresh and holds the result to the committed baseline.
name: drift
on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:
permissions:
  contents: read

jobs:
  live:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: go test -timeout 5h ./...
        env:
          ASSAY_MODE: live
          ASSAY_BUDGET: calls=5000
          ASSAY_OUT: reports
          ASSAY_REPORT: html
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: drift
          path: reports
