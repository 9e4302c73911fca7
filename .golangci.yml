version: "2"

run:
  build-tags: [live, release, vecreference]

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gochecknoinits
    - gocritic
    - misspell
    - nilerr
    - nolintlint
    - rowserrcheck
    - unconvert
    - usestdlibvars
  exclusions:
    presets: [std-error-handling]
  settings:
    depguard:
      rules:
        engine:
          files: ["**/engine/**", "!$test"]
          deny:
            - {pkg: cinch/ui, desc: the engine faces no person}
            - {pkg: cinch/store, desc: the engine declares what it needs of storage}
            - {pkg: cinch/engine/model/ollama, desc: the engine knows no concrete back end}
            - {pkg: cinch/engine/model/openai, desc: the engine knows no concrete back end}
        skills:
          files: ["**/skills/**", "!$test"]
          deny:
            - {pkg: cinch/engine, desc: skills are usable without an agent}
            - {pkg: cinch/store, desc: skills declares what it needs of storage}
            - {pkg: cinch/ui, desc: skills face no person}
        tui:
          files: ["**/ui/tui/**", "!$test"]
          deny:
            - {pkg: cinch/store, desc: the TUI sees events and forms}
            - {pkg: cinch/skills, desc: the TUI sees events and forms}
            - {pkg: cinch/engine/tool, desc: the TUI holds no agent logic}
            - {pkg: cinch/engine/model, desc: the TUI holds no agent logic}
        sql:
          files: ["!**/store/**", "!$test"]
          deny:
            - {pkg: database/sql, desc: all SQL lives in store}

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
