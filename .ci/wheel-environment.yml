# The Python that `./dev wheel` builds with; pip fetches what pyproject.toml asks for. The wheel also takes its BLAS and
# LAPACK from here, which OpenCV links. The build's own are MKL, which must not be renamed or shipped in part.
# 7-Zip compresses it.
name: fovea-wheel
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - 7zip
  - libcblas=3=*netlib
  - liblapack=3=*netlib
