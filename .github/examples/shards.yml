# As compare.yml, on two machines.
name: performance
on: pull_request
permissions: {contents: read, pull-requests: write}
jobs:
  share:
    runs-on: ubuntu-latest
    strategy: {matrix: {share: [1, 2]}}
    steps:
      - uses: actions/checkout@v4
      - uses: OWNER/perfpipe/.github/actions/compare@VERSION
        with: {shard: '${{ matrix.share }}/2', name: 'share-${{ matrix.share }}'}
  join:
    needs: share
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v4
        with: {pattern: share-*}
      - uses: OWNER/perfpipe/.github/actions/compare@VERSION
        with:
          arguments: |
            --join
            share-1
            share-2
