name: perfpipe compare
description: Fail a pull request that is slower, and say why in one comment.
inputs:
  arguments:
    description: Options and operands of the command, one on each line.
  archive:
    description: The address of a static archive. Without it, perfpipe is built from this action.
  sha256:
    description: The checksum of that archive.
  shard:
    description: K/N, to run one share of the suite. It writes no comment; the job that joins does.
  name:
    description: Names the artifact and the comment, where a workflow has several.
    default: perfpipe
  token:
    description: The token that writes the comment. Empty for none.
    default: ${{ github.token }}
outputs:
  report:
    description: The folder with report.html, comment.md, junit.xml and the tables.
    value: ${{ steps.perfpipe.outputs.report }}
runs:
  using: composite
  steps:
    - name: Install perfpipe
      shell: bash
      env:
        ARCHIVE: ${{ inputs.archive }}
        SHA256: ${{ inputs.sha256 }}
      run: '"$GITHUB_ACTION_PATH/../install"'
    - name: Compare
      id: perfpipe
      shell: bash
      env:
        ARGUMENTS: ${{ inputs.arguments }}
        SHARD: ${{ inputs.shard }}
      run: '"$GITHUB_ACTION_PATH/../run" compare ${SHARD:+--shard "$SHARD" --no-fail}'
    - name: Comment
      if: ${{ !cancelled() && steps.perfpipe.outputs.report != '' && inputs.shard == '' }}
      shell: bash
      env:
        PERFPIPE_TOKEN: ${{ inputs.token }}
        REPORT: ${{ steps.perfpipe.outputs.report }}
        NAME: ${{ inputs.name }}
      run: '"$GITHUB_ACTION_PATH/../../../.ci/post-comment" "$REPORT/comment.md" "$NAME"'
    - name: Keep the report
      if: ${{ !cancelled() && steps.perfpipe.outputs.report != '' }}
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.name }}
        path: ${{ steps.perfpipe.outputs.report }}
        overwrite: true
