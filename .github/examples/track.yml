# Copy this to .github/workflows, put the place and version of perfpipe into `uses`, and set the
# source of the repository's Pages to GitHub Actions.
name: performance history
on: {schedule: [{cron: '17 3 * * *'}], workflow_dispatch: {}}
permissions: {contents: write, pages: write, id-token: write}
jobs:
  track:
    runs-on: ubuntu-latest
    environment: github-pages
    steps:
      - uses: actions/checkout@v4
      - uses: OWNER/perfpipe/.github/actions/track@VERSION
        id: track
        with: {arguments: --bisect}
      - name: Take the page, also of a red history
        id: page
        if: ${{ !cancelled() }}
        env: {REPORT: '${{ steps.track.outputs.report }}'}
        run: install -D "$REPORT/report.html" "$RUNNER_TEMP/site/index.html"
      - if: ${{ !cancelled() && steps.page.outcome == 'success' }}
        uses: actions/upload-pages-artifact@v3
        with: {path: '${{ runner.temp }}/site'}
      - if: ${{ !cancelled() && steps.page.outcome == 'success' }}
        uses: actions/deploy-pages@v4
