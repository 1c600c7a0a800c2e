# `./dev package` builds this. A test keeps its version and its libraries in step with the project's.
package:
  name: fovea
  version: 0.2.0

source:
  path: ../..

build:
  script:
    - cmake -B build -G Ninja ${CMAKE_ARGS} -DFOVEA_TESTS=OFF
    - cmake --build build --parallel "${CPU_COUNT}"
    - cmake --install build

requirements:
  build:
    - ${{ compiler('c') }}
    - ${{ compiler('cxx') }}
    - ${{ stdlib('c') }}
    - cmake 4.*
    - ninja 1.*
    - pkg-config
  host:
    - libtorch 2.10.0.* cpu_mkl*
    - onnxruntime-cpp 1.24.* *cpu
    - libopenvino-intel-cpu-plugin 2026.0.*
    - libopenvino-onnx-frontend 2026.0.*
    - onednn 3.13.* omp*
    - libopencv 4.13.* headless*
    - libjpeg-turbo 3.*
    - libpng 1.6.*
    - libtiff 4.*
    - libwebp-base 1.*
    - libboost-devel 1.91.*
    - eigen 5.0.*
    - fmt 12.1.*
    - nlohmann_json 3.12.*
    - tomlplusplus 3.3.*
    - libcurl 8.*
    - openssl 3.*
    - libzip 1.*
    - pugixml 1.*
    - icu
    - freexl 2.0.*
    - dcmtk 3.7.*
  # The host's libraries add themselves. These choose among their builds, and bring what OpenVINO opens later.
  run:
    - libtorch * cpu_mkl*
    - libopencv * headless*
    - onnxruntime-cpp * *cpu
    - onednn * omp*
    - libopenvino-intel-cpu-plugin

tests:
  - script:
      - test "$(fovea --version)" = "fovea ${PKG_VERSION}"
      - fovea quickstart
      - test -s runs/quickstart/report.html

about:
  summary: Tells whether a model that reads fundus photographs can be trusted
  license: Apache-2.0 AND CC-BY-4.0 AND CC0-1.0
  license_file:
    - LICENSE
    - THIRD_PARTY_NOTICES.md
