version: "2"
run:
  build-tags: [e2e]
linters:
  enable: [bodyclose, errorlint, gocritic, gosec, misspell, nilerr, nolintlint, revive, unconvert, unparam, usestdlibvars]
  settings:
    gosec:
      # Paths and commands that the user names, weak random ports, and the wrapping length of gzip's trailer.
      excludes: [G115, G204, G304, G404, G702, G703]
  exclusions:
    presets: [std-error-handling]
    rules:
      # Tests type sloppy input and made-up passwords on purpose.
      - {path: _test\.go, text: "G101|mapKey"}
      # The benchmark serves and asks only itself.
      - {path: e2e/bench/, text: "G107|G704|G705"}
formatters:
  enable: [gofmt]
