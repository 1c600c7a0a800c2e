# What .ci/scripts.sh needs for the examples of docs/running.md and for the schemas. Users never need it.
name: fovea-scripts
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pandas
  - jsonschema
  - pytest
  - taplo
