#!/usr/bin/env bash
# The GitHub Action's one step. It annotates the findings, and writes them with the statements to review in the job's summary.
set -euo pipefail

fail() {
  local message=${1//%/%25}
  echo "::error title=Freshet::${message//[$'\r\n']/ }"
  exit 1
}

is_commit() { git rev-parse --quiet --verify --end-of-options "$1^{commit}" >/dev/null; }

scratch=$(mktemp -d "${RUNNER_TEMP:-${TMPDIR:-/tmp}}/freshet.XXXXXX")
trap 'rm -rf "$scratch"' EXIT

# In a container job another user owns the workspace. These settings last for this step alone.
export GIT_CONFIG_GLOBAL=$scratch/gitconfig
for folder in "$PWD" "${GITHUB_WORKSPACE:-$PWD}" "${GITHUB_WORKSPACE:-$PWD}/*"; do
  git -C "$scratch" config --file "$GIT_CONFIG_GLOBAL" --add safe.directory "$folder"
done

shallow=$(git rev-parse --is-shallow-repository) || fail "There is no git checkout here. Run actions/checkout first, on a runner that has git."
if [ "$shallow" = true ]; then
  fail "This clone is shallow, and history is the evidence. Give actions/checkout the setting fetch-depth: 0."
fi
if [ "${GITHUB_EVENT_NAME:-}" = pull_request_target ] && ! git merge-base --is-ancestor "${FRESHET_PULL_HEAD:-}" HEAD 2>/dev/null; then
  fail "On pull_request_target the checkout is the base branch, which has none of the change. Run this action on pull_request."
fi

since=${FRESHET_SINCE:-${FRESHET_QUEUE_BASE:-${GITHUB_BASE_REF:+origin/$GITHUB_BASE_REF}}}
# A push's `before` is all zeros for a new branch, and after a forced push it is in no clone.
if [[ $since =~ ^0+$ ]] || { [ -n "$since" ] && [ "$since" = "${FRESHET_BEFORE:-}" ] && ! is_commit "$since"; }; then
  since=origin/${FRESHET_DEFAULT_BRANCH:-HEAD}
  # The default branch has nothing to be compared with, so all of it is checked.
  if ! is_commit "$since" || git merge-base --is-ancestor HEAD "$since"; then
    since=
  fi
fi
if [ -n "$since" ] && ! is_commit "$since"; then
  fail "$since is not a commit of this clone. Fetch it, or give the action another as its input since."
fi

# npm runs outside the checkout, where a pull request's .npmrc or node_modules could choose another program.
install() {
  local package
  package=$(cd "$GITHUB_ACTION_PATH" && node --print 'const { config, version } = require("./package.json"); `${config.npmName}@${version}`') &&
    (cd "$scratch" && npm install --prefix . --ignore-scripts --no-audit --no-fund --loglevel=error "$package" >&2)
}

if ! program=$(command -v freshet); then
  install || fail "Freshet could not be installed from npm. Put freshet on the PATH in an earlier step, or set up Node."
  program=$scratch/node_modules/.bin/freshet
fi

check=("$program" check --files)
if [ -n "$since" ]; then
  check+=("--since=$since")
fi
if [ "${FRESHET_STRICT:-}" = true ]; then
  check+=(--strict)
fi

# The second run has the same verdict, and gives it.
"${check[@]}" --format markdown >>"$GITHUB_STEP_SUMMARY" 2>/dev/null || true
"${check[@]}" --format github
