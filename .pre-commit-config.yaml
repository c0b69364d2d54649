# The hooks use the tools that ./run-tests installs, so they agree with .ci/run and download nothing.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: .venv/bin/ruff check --fix --force-exclude
        language: unsupported
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: .venv/bin/ruff format --force-exclude
        language: unsupported
        types: [python]
      - id: import-linter
        name: import contracts
        entry: .venv/bin/lint-imports --no-cache
        language: unsupported
        files: ^(app|engine|training)/.*\.py$
        pass_filenames: false
      - id: mypy
        name: mypy
        entry: .ci/typecheck
        language: unsupported
        files: ^(app|engine|training)/.*\.py$
        pass_filenames: false
