# A change to any file can make a text stale, so these take no file names. They are verbose so that the statements to review are seen.
- id: freshet
  name: Freshet
  description: Finds what a commit makes stale in AGENTS.md, CLAUDE.md and rule files. It is built from source, with Go and a C compiler.
  entry: freshet check --staged
  language: golang
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: freshet-system
  name: Freshet
  description: The same, with the freshet that is on your PATH.
  entry: freshet check --staged
  language: system
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
