version: "2"

run:
  build-tags: [install, scale]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - nilnesserr
    - nolintlint
    - rowserrcheck
    - unconvert
    - usestdlibvars
    - wastedassign

  settings:
    errcheck:
      exclude-functions:
        - (github.com/jackc/pgx/v5.Tx).Rollback
        - (github.com/uptrace/bun.Tx).Rollback
    nolintlint:
      require-explanation: true
      require-specific: true

    # Calls run one way: resolvers and workers, then repo, then internal. All of them may use models.
    depguard:
      rules:
        models:
          files: ["${base-path}/models/**", "!$test"]
          deny:
            - {pkg: oncecart/, desc: models imports nothing of ours}
        internal:
          files: ["${base-path}/internal/**"]
          deny:
            - {pkg: oncecart/repo, desc: &mechanism "a mechanism knows nothing of its callers; pass it what it needs"}
            - {pkg: oncecart/resolvers, desc: *mechanism}
            - {pkg: oncecart/workers, desc: *mechanism}
            - {pkg: oncecart/graph, desc: *mechanism}
        repo:
          files: ["${base-path}/repo/**"]
          deny:
            - {pkg: github.com/99designs/gqlgen, desc: &transport "repo does not know how it is called"}
            - {pkg: oncecart/graph, desc: *transport}
            - {pkg: oncecart/resolvers, desc: *transport}
            - {pkg: oncecart/workers, desc: *transport}
        entry-points:
          files: ["${base-path}/resolvers/**", "${base-path}/workers/**", "!$test"]
          deny:
            - {pkg: github.com/uptrace/bun, desc: &sql "SQL belongs in repo"}
            - {pkg: github.com/jackc/pgx, desc: *sql}
            - {pkg: database/sql, desc: *sql}

  exclusions:
    # gqlgen heads the resolvers, which we write, with a notice that the lax rule would take for generated code.
    generated: strict
    presets: [std-error-handling, common-false-positives]
    paths: [node_modules]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
