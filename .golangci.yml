version: "2"

run:
  timeout: 20m

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - forbidigo
    - funlen
    - gocognit
    - gocritic
    - intrange
    - misspell
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    depguard:
      rules:
        api-stands-alone:
          files: ["**/api/v1alpha1/*.go", "!$test"]
          list-mode: strict
          allow: [$gostd, k8s.io/api/, k8s.io/apimachinery/]
        plan-is-pure:
          files: ["**/internal/plan/**", "!$test"]
          list-mode: strict
          allow:
            - $gostd
            - github.com/Masterminds/semver/v3
            - github.com/release-operator/release-operator/api/
            - k8s.io/apimachinery/pkg/api/
            - k8s.io/apimachinery/pkg/apis/meta/v1$
            - k8s.io/apimachinery/pkg/labels
            - k8s.io/apimachinery/pkg/runtime
            - k8s.io/apimachinery/pkg/types
            - k8s.io/apimachinery/pkg/util/sets
            - k8s.io/apimachinery/pkg/util/validation
        plan-does-no-io:
          files: ["**/internal/plan/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: log, desc: plan returns reasons and its callers log them}
            - {pkg: math/rand, desc: the same facts must give the same verdict}
            - {pkg: net, desc: inventory gathers the facts}
            - {pkg: os, desc: inventory gathers the facts}
        handlers-stay-apart:
          files: ["**/service/controller/resource/**", "!$test"]
          list-mode: lax
          deny:
            - pkg: github.com/release-operator/release-operator/service/controller/resource/
              desc: handlers never import each other; only a controller's resource set orders them
        data-flows-one-way:
          files: ["**/internal/inventory/**", "**/internal/kube/apply/**", "**/internal/delivery/**", "**/internal/daemon/chain/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/release-operator/release-operator/service, desc: the controllers call these packages}
            - {pkg: github.com/release-operator/release-operator/internal/cli/command, desc: the commands call these packages}
            - {pkg: github.com/release-operator/release-operator/internal/cli/web, desc: the page calls these packages}
        operatorkit-handlers-only:
          list-mode: lax
          deny:
            - pkg: github.com/giantswarm/operatorkit/v7/pkg/controller$
              desc: it builds its own manager and never requeues; use internal/daemon/chain
            - pkg: github.com/giantswarm/operatorkit/v7/pkg/resource/wrapper/retryresource
              desc: it shares one unlocked back-off between workers
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^(time\.(Now|Since|Until|Sleep|After|AfterFunc|Tick|NewTimer|NewTicker)|v1\.Now)$
          msg: plan has no clock; pass the time in
    funlen:
      lines: 60
      statements: 40
    gocognit:
      min-complexity: 20
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]
    rules:
      - linters: [forbidigo]
        path-except: ^internal/plan/
      # A table of cases is long without being hard to read.
      - linters: [forbidigo, funlen]
        path: _test\.go$

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/release-operator/release-operator]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
