name: spritespec
description: Fetch the spritespec command, and hold an implementation of XNA's graphics API to its baseline.

inputs:
  adapter:
    description: The command that starts your adapter. Without it, the action only puts spritespec on the PATH.
    default: ""
  baseline:
    description: The file of known failures.
    default: ""
  arguments:
    description: Further arguments for `spritespec run`.
    default: --authority xna
  version:
    description: The release to fetch, such as v0.2.0. By default, the version of the action itself.
    default: ""

outputs:
  adapters:
    description: The folder that holds the sources of the release's adapters.
    value: ${{ steps.install.outputs.adapters }}

runs:
  using: composite
  steps:
    - id: install
      shell: bash
      env:
        # With `uses: ./`, the action has no repository of its own.
        INPUT_REPOSITORY: ${{ github.action_repository || github.repository }}
        INPUT_VERSION: ${{ inputs.version }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/install.sh"
    - if: inputs.adapter != ''
      shell: bash
      env:
        INPUT_ADAPTER: ${{ inputs.adapter }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_ARGUMENTS: ${{ inputs.arguments }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/gate.sh"
