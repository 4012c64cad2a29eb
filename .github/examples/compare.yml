# Copy this to .github/workflows, and put the place and version of perfpipe into `uses`.
name: performance
on: pull_request
permissions: {contents: read, pull-requests: write}
jobs:
  compare:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: OWNER/perfpipe/.github/actions/compare@VERSION
        with: {arguments: --bisect}
