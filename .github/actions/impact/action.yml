name: stilltrue impact
description: Show the notes that a pull request touches, and the sentences that it makes false.

inputs:
  vault:
    description: The folder of the notes, from the workspace.
    default: .
  path:
    description: The checkout of the code, from the workspace.
    default: .
  base:
    description: The branch or commit to compare with. Default is the pull request's base branch.
    default: ${{ github.base_ref || github.event.merge_group.base_sha }}
  fail:
    description: Whether to fail while a touched note needs review or is contradicted.
    default: "false"
  sarif:
    description: A file, from the workspace, to which the findings are also written as SARIF.
    default: ""

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false
    - name: Install stilltrue
      shell: bash
      # Outside the workspace, so that no file of the pull request is imported.
      working-directory: ${{ runner.temp }}
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv stilltrue
        stilltrue/bin/pip install --quiet "$GITHUB_ACTION_PATH/../../.."
    - name: Compare the change with the notes
      shell: bash
      env:
        STILLTRUE: ${{ runner.temp }}/stilltrue/bin/stilltrue
        INPUT_VAULT: ${{ inputs.vault }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_FAIL: ${{ inputs.fail }}
        INPUT_SARIF: ${{ inputs.sarif }}
      run: bash "$GITHUB_ACTION_PATH/impact.sh"
