#!/usr/bin/env bash
# The GitHub Action's one step. It annotates the findings, and writes them with the passages to review in the job's summary.
set -euo pipefail

if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
  echo "::error title=Freshet::This clone is shallow, and history is the evidence. Give actions/checkout the setting fetch-depth: 0."
  exit 1
fi

if command -v freshet >/dev/null; then
  check=(freshet)
else
  package=$(cd "$GITHUB_ACTION_PATH" && node --print 'const { config, version } = require("./package.json"); `${config.npmName}@${version}`')
  check=(npx --yes "$package")
fi
check+=(check --files)

since=${FRESHET_SINCE:-${GITHUB_BASE_REF:+origin/$GITHUB_BASE_REF}}
if [ -n "$since" ]; then
  if ! git rev-parse --quiet --verify --end-of-options "$since^{commit}" >/dev/null; then
    echo "::error title=Freshet::${since//$'\n'/ } is not a commit of this clone. Fetch it, or give the action another as its input since."
    exit 1
  fi
  check+=("--since=$since")
fi
if [ "${FRESHET_STRICT:-}" = true ]; then
  check+=(--strict)
fi

# The second run has the same verdict, and gives it.
"${check[@]}" --format markdown >>"$GITHUB_STEP_SUMMARY" 2>/dev/null || true
"${check[@]}" --format github
