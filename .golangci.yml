version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - durationcheck
    - errname
    - intrange
    - misspell
    - modernize
    - nolintlint
    - revive
    - testifylint
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: receiver-naming
        - name: var-naming
        - name: indent-error-flow
        - name: unused-parameter
    testifylint:
      disable: [float-compare, require-error] # replies are exact, and a later check is often still of use
  exclusions:
    presets: [std-error-handling] # Close and printing
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/sellby-dev/sellby]
