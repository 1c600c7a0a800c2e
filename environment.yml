# Everything that builds and runs Fovea. `./dev` creates it, keyed by this file's hash.
name: fovea
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx=15.3
  - cmake=4
  - ninja=1
  - ccache=4
  - pkg-config
  - libtorch=2.10.0=cpu_mkl*
  - onnxruntime-cpp=1.24=*cpu
  - libopenvino-intel-cpu-plugin=2026.0
  - libopenvino-onnx-frontend=2026.0
  - onednn=3.13=omp*
  - libopencv=4.13=headless*
  - libjpeg-turbo=3
  - libpng=1.6
  - libtiff=4
  - libwebp-base=1
  - libboost-devel=1.91
  - eigen=5.0
  - fmt=12.1
  - doctest=2.5
  - nlohmann_json=3.12
  - tomlplusplus=3.3
  - libcurl=8
  - openssl=3
  - libzip=1
  - pugixml=1
  - icu
  - freexl=2.0
  - dcmtk=3.7
  - nlopt=2.11
