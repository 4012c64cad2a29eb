name: perfpipe track
description: Measure HEAD, push the results to a branch, and fail on a new change.
inputs:
  arguments:
    description: Options and operands of the command, one on each line.
  archive:
    description: The address of a static archive. Without it, perfpipe is built from this action.
  sha256:
    description: The checksum of that archive.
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
    - name: Track
      id: perfpipe
      shell: bash
      env:
        ARGUMENTS: ${{ inputs.arguments }}
      run: '"$GITHUB_ACTION_PATH/../run" track --push'
    - name: Keep the report, and the rows of a refused push
      if: ${{ !cancelled() && steps.perfpipe.outputs.report != '' }}
      uses: actions/upload-artifact@v4
      with:
        name: perfpipe-track
        path: ${{ steps.perfpipe.outputs.report }}
        overwrite: true
