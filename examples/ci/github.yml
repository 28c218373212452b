# Save as .github/workflows/evals.yml. It needs: go get -tool example.com/assay/cmd/assay
name: evals
on: pull_request
permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: go test -timeout 5h ./...
        env:
          ASSAY_SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
          ASSAY_OUT: reports
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: reports/*/shard-*.json
          overwrite: true

  # Make this the required check: a shard alone is no verdict.
  gate:
    needs: shard
    if: ${{ always() }} # a skipped job would count as a pass
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/download-artifact@v5
        with:
          pattern: shard-*
          merge-multiple: true
          path: reports
      - run: go tool assay merge reports/*/shard-*.json -o evaluation.json
      - run: go tool assay report evaluation.json -o evaluation.html
        if: ${{ !cancelled() }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: evaluation.*
          overwrite: true
      - name: Fail if a shard did, as for a unit test or a package that does not build
        if: ${{ needs.shard.result != 'success' }}
        run: exit 1
