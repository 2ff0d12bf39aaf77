name: Freshet
description: Finds what a pull request makes stale in AGENTS.md, CLAUDE.md and rule files.
branding:
  icon: droplet
  color: blue

inputs:
  since:
    description: The revision that the change starts from. By default it is the base of a pull request or a merge queue. With none, everything is checked.
    default: ""
  strict:
    description: Whether to fail when something could not be checked.
    default: "false"
  working-directory:
    description: The checkout.
    default: "."

runs:
  using: composite
  steps:
    - run: bash "$GITHUB_ACTION_PATH/scripts/action.sh"
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        FRESHET_SINCE: ${{ inputs.since }}
        FRESHET_STRICT: ${{ inputs.strict }}
        FRESHET_QUEUE_BASE: ${{ github.event.merge_group.base_sha }}
        FRESHET_PULL_HEAD: ${{ github.event.pull_request.head.sha }}
        FRESHET_BEFORE: ${{ github.event.before }}
        FRESHET_DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
