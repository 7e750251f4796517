version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - misspell
    - unconvert
  settings:
    depguard:
      rules:
        schema:
          files:
            - "${base-path}/schema/**"
            - "!$test"
          deny:
            - {pkg: "bgltools/runtime", desc: "imports go down: cmd, lsp, analysis, runtime, schema"}
            - {pkg: "bgltools/analysis", desc: "imports go down: cmd, lsp, analysis, runtime, schema"}
            - {pkg: "bgltools/lsp", desc: "imports go down: cmd, lsp, analysis, runtime, schema"}
            - {pkg: "bgltools/cmd", desc: "imports go down: cmd, lsp, analysis, runtime, schema"}
            - {pkg: "os$", desc: "schema does no I/O"}
            - {pkg: "net/http", desc: "schema does no I/O"}
        runtime:
          files:
            - "${base-path}/runtime/**"
            - "!$test"
          deny:
            - {pkg: "bgltools/analysis", desc: "imports go down: cmd, lsp, analysis, runtime, schema"}
            - {pkg: "bgltools/lsp", desc: "imports go down: cmd, lsp, analysis, runtime, schema"}
            - {pkg: "bgltools/cmd", desc: "imports go down: cmd, lsp, analysis, runtime, schema"}
        runtime-base:
          files:
            - "${base-path}/runtime/component/**"
            - "${base-path}/runtime/lang/**"
            - "${base-path}/runtime/loader/**"
            - "!$test"
          deny:
            - {pkg: "bgltools/runtime$", desc: "components, languages and the loader are below the rest of runtime"}
            - {pkg: "bgltools/runtime/standard", desc: "components, languages and the loader are below the rest of runtime"}
            - {pkg: "bgltools/runtime/host", desc: "components, languages and the loader are below the rest of runtime"}
            - {pkg: "bgltools/runtime/prompt", desc: "components, languages and the loader are below the rest of runtime"}
            - {pkg: "bgltools/runtime/session", desc: "components, languages and the loader are below the rest of runtime"}
            - {pkg: "bgltools/runtime/worker", desc: "components, languages and the loader are below the rest of runtime"}
        runtime-standard:
          files:
            - "${base-path}/runtime/standard/**"
            - "!$test"
          deny:
            - {pkg: "bgltools/runtime$", desc: "a component reaches the run only through component.Call"}
            - {pkg: "bgltools/runtime/host", desc: "a component reaches the run only through component.Call"}
            - {pkg: "bgltools/runtime/prompt", desc: "a component reaches the run only through component.Call"}
            - {pkg: "bgltools/runtime/session", desc: "a component reaches the run only through component.Call"}
            - {pkg: "bgltools/runtime/worker", desc: "a component reaches the run only through component.Call"}
        runtime-core:
          files:
            - "${base-path}/runtime/*.go"
            - "!$test"
          deny:
            - {pkg: "bgltools/runtime/host", desc: "a Runner gets the outside world from its caller"}
            - {pkg: "bgltools/runtime/prompt", desc: "a Runner gets the outside world from its caller"}
            - {pkg: "bgltools/runtime/session", desc: "a Runner gets the outside world from its caller"}
            - {pkg: "bgltools/runtime/worker", desc: "a Runner gets the outside world from its caller"}
        runtime-journal:
          files:
            - "${base-path}/runtime/journal/*.go"
            - "${base-path}/runtime/journal/store/**"
            - "!$test"
          deny:
            - {pkg: "bgltools/runtime/session", desc: "a session uses the journal"}
            - {pkg: "bgltools/runtime/journal/sqlite", desc: "only the programs that keep a database link its driver"}
            - {pkg: "modernc.org/sqlite", desc: "only the programs that keep a database link its driver"}
            - {pkg: "github.com/jackc", desc: "only the programs that keep a database link its driver"}
        runtime-host:
          files:
            - "${base-path}/runtime/host/**"
            - "!$test"
          deny:
            - {pkg: "bgltools/runtime$", desc: "the host knows no board and no component"}
            - {pkg: "bgltools/runtime/standard", desc: "the host knows no board and no component"}
            - {pkg: "bgltools/runtime/prompt", desc: "the host knows no board and no component"}
            - {pkg: "bgltools/runtime/session", desc: "the host knows no board and no component"}
            - {pkg: "bgltools/runtime/worker", desc: "the host knows no board and no component"}
        runtime-serve:
          files:
            - "${base-path}/runtime/**"
            - "${base-path}/analysis/**"
            - "${base-path}/lsp/**"
            - "!${base-path}/runtime/serve/**"
            - "!$test"
          deny:
            - {pkg: "bgltools/runtime/serve", desc: "only bglserve carries the server and its libraries"}
            - {pkg: "github.com/modelcontextprotocol", desc: "only bglserve carries the server and its libraries"}
            - {pkg: "github.com/jackc", desc: "only bglserve carries the server and its libraries"}
        analysis:
          files:
            - "${base-path}/analysis/**"
            - "!$test"
          deny:
            - {pkg: "bgltools/lsp", desc: "imports go down: cmd, lsp, analysis, runtime, schema"}
            - {pkg: "bgltools/cmd", desc: "imports go down: cmd, lsp, analysis, runtime, schema"}
            - {pkg: "go.lsp.dev", desc: "analysis knows no protocol"}
            - {pkg: "bgltools/runtime/session", desc: "checking runs no board and opens no connection"}
            - {pkg: "bgltools/runtime/worker", desc: "checking runs no board and opens no connection"}
            - {pkg: "bgltools/runtime/host$", desc: "checking runs no board and opens no connection"}
            - {pkg: "net/http", desc: "checking runs no board and opens no connection"}
        analysis-checks:
          files:
            - "${base-path}/analysis/**"
            - "!${base-path}/analysis/boardtests/suite/**"
            - "!${base-path}/analysis/boardtests/save/**"
            - "!$test"
          deny:
            - {pkg: "bgltools/runtime/testrun", desc: "checking runs no board and opens no connection"}
        analysis-sema:
          files:
            - "${base-path}/analysis/sema/**"
            - "${base-path}/analysis/edit/**"
            - "${base-path}/analysis/foreign/**"
            - "!$test"
          deny:
            - {pkg: "bgltools/analysis$", desc: "facts are below the rules and the editor"}
            - {pkg: "bgltools/analysis/project", desc: "facts are below the rules and the editor"}
            - {pkg: "bgltools/analysis/internal/rules", desc: "facts are below the rules and the editor"}
            - {pkg: "bgltools/analysis/ide", desc: "facts are below the rules and the editor"}
            - {pkg: "bgltools/analysis/batch", desc: "facts are below the rules and the editor"}
            - {pkg: "bgltools/analysis/report", desc: "facts are below the rules and the editor"}
        analysis-rules:
          files:
            - "${base-path}/analysis/internal/rules/**"
            - "!$test"
          deny:
            - {pkg: "bgltools/analysis$", desc: "a rule asks sema and nothing else"}
            - {pkg: "bgltools/analysis/project", desc: "a rule asks sema and nothing else"}
            - {pkg: "bgltools/analysis/ide", desc: "a rule asks sema and nothing else"}
            - {pkg: "bgltools/analysis/batch", desc: "a rule asks sema and nothing else"}
            - {pkg: "bgltools/analysis/report", desc: "a rule asks sema and nothing else"}
        analysis-project:
          files:
            - "${base-path}/analysis/project/**"
            - "!$test"
          deny:
            - {pkg: "bgltools/analysis$", desc: "the project is below the checker and the editor"}
            - {pkg: "bgltools/analysis/internal/rules", desc: "the project is below the checker and the editor"}
            - {pkg: "bgltools/analysis/ide", desc: "the project is below the checker and the editor"}
            - {pkg: "bgltools/analysis/batch", desc: "the project is below the checker and the editor"}
            - {pkg: "bgltools/analysis/report", desc: "the project is below the checker and the editor"}
        analysis-ide:
          files:
            - "${base-path}/analysis/ide/**"
            - "!$test"
          deny:
            - {pkg: "bgltools/analysis/internal/rules", desc: "editor features ask sema or the Checker"}
            - {pkg: "bgltools/analysis/batch", desc: "editor features ask sema or the Checker"}
        lsp:
          files:
            - "${base-path}/lsp/**"
            - "!$test"
          deny:
            - {pkg: "bgltools/cmd", desc: "imports go down: cmd, lsp, analysis, runtime, schema"}
        lsp-core:
          files:
            - "${base-path}/lsp/internal/server/**"
            - "${base-path}/lsp/internal/workspace/**"
            - "${base-path}/lsp/internal/custom/**"
            - "!$test"
          deny:
            - {pkg: "bgltools/lsp/internal/features", desc: "features plug into the server, which does not know them"}
            - {pkg: "bgltools/lsp/internal/diagnostics", desc: "features plug into the server, which does not know them"}
            - {pkg: "bgltools/lsp/internal/runs", desc: "features plug into the server, which does not know them"}
            - {pkg: "bgltools/lsp/internal/stringdocs", desc: "features plug into the server, which does not know them"}
  exclusions:
    presets:
      - std-error-handling
formatters:
  enable:
    - gofmt
