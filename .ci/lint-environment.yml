# The linters. `./dev lint` creates it; users never need it.
name: fovea-lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-tools=22.1
  - clang=22.1
  - python=3.12
  - ruff
  - mypy
  - shellcheck
