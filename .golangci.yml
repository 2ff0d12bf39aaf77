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
              "**/internal/api/**",
              "**/internal/service/**",
              "**/internal/store/**",
              "**/internal/team/**",
              "**/internal/mcp/**",
              "!$test",
            ]
          deny:
            - pkg: freshet/server/internal/checkout
            - pkg: freshet/server/internal/evidence
            - pkg: freshet/server/internal/instructions
            - pkg: freshet/server/internal/sections
            - pkg: freshet/server/internal/session
            - pkg: freshet/server/internal/workspace
        callers-and-checks-need-no-store:
          files:
            [
              "**/internal/api/**",
              "**/internal/delivery/**",
              "**/internal/drift/**",
              "**/internal/evidence/**",
              "**/internal/instructions/**",
              "**/internal/overlay/**",
              "**/internal/sections/**",
              "!$test",
            ]
          deny:
            - pkg: freshet/server/internal/service
            - pkg: freshet/server/internal/store
        only-doors-use-a-session:
          files:
            [
              "**/internal/check/**",
              "**/internal/home/**",
              "**/internal/importer/**",
              "**/internal/overlay/**",
              "**/internal/sections/**",
              "**/internal/workspace/**",
              "!$test",
            ]
          deny:
            - pkg: freshet/server/internal/session
        the-model-does-no-io:
          files:
            [
              "**/internal/knowledge/**",
              "**/internal/search/**",
              "**/internal/markdown/**",
              "**/internal/drift/claims/**",
              "!$test",
            ]
          deny:
            - pkg: os
            - pkg: net$
            - pkg: net/http
            - pkg: freshet/server/internal/checkout
            - pkg: freshet/server/internal/evidence
            - pkg: freshet/server/internal/store
            - pkg: freshet/server/internal/textfile
        the-product-has-no-test-code:
          files: ["!$test", "!**/internal/testkit/**"]
          deny: [{ pkg: freshet/server/internal/testkit }]
