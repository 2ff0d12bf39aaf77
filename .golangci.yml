version: "2"
run:
  timeout: 10m
issues:
  max-same-issues: 0
  max-issues-per-linter: 0
linters:
  default: standard
  enable:
    [bodyclose, copyloopvar, depguard, errorlint, gocritic, lll, misspell, nolintlint, revive, rowserrcheck, unconvert, unparam]
  settings:
    lll:
      line-length: 140
      tab-width: 4
    staticcheck:
      # Error messages here are sentences for people.
      checks: [all, -ST1005, -ST1000]
      dot-import-whitelist: [freshet/server/internal/testkit]
    revive:
      enable-default-rules: true
      rules:
        - name: error-strings
          disabled: true
        - name: dot-imports
          arguments: [{ allowedPackages: [freshet/server/internal/testkit] }]
    depguard:
      rules:
        only-store-has-a-driver:
          files: ["!**/internal/store/**", "!**/internal/testkit/**"]
          deny: [{ pkg: github.com/mattn/go-sqlite3 }, { pkg: github.com/jackc }, { pkg: database/sql }]
        only-lsp-speaks-lsp:
          files: ["!**/internal/lsp/**"]
          deny: [{ pkg: go.lsp.dev }]
        only-mcp-speaks-mcp:
          files: ["!**/internal/mcp/**"]
          deny: [{ pkg: github.com/modelcontextprotocol }]
        only-cli-parses-flags:
          files: ["!**/internal/cli/**"]
          deny: [{ pkg: github.com/spf13 }]
        a-server-never-sees-a-checkout:
          files:
            [
              "**/internal/knowledge/**",
              "**/internal/store/**",
              "**/internal/team/**",
              "**/internal/mcp/**",
              "!**/internal/team/replica/**",
              "!$test",
            ]
          deny:
            - pkg: freshet/server/internal/app$
            - pkg: freshet/server/internal/app/workspace
            - pkg: freshet/server/internal/files/instructions
            - pkg: freshet/server/internal/files/sections
            - pkg: freshet/server/internal/repo/checkout
            - pkg: freshet/server/internal/repo/evidence
        files-and-checks-need-no-store:
          files: ["**/internal/repo/**", "**/internal/files/**", "**/internal/check/**", "**/internal/app/delivery/**", "!$test"]
          deny: [{ pkg: freshet/server/internal/store }]
        the-model-does-no-io:
          files: ["**/internal/knowledge/**", "**/internal/text/**", "**/internal/check/mentions/**", "!$test"]
          deny:
            - pkg: os
            - pkg: net$
            - pkg: net/http
            - pkg: freshet/server/internal/repo
            - pkg: freshet/server/internal/store
        the-product-has-no-test-code:
          files: ["!$test", "!**/internal/testkit/**"]
          deny: [{ pkg: freshet/server/internal/testkit }]
