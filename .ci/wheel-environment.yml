# The Python that `./dev wheel` builds with. pip fetches what pyproject.toml asks for.
name: fovea-wheel
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
