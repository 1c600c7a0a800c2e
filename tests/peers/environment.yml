# The Python libraries that the benchmark and the long tests compare Fovea with. Users never need it.
name: fovea-peers
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pytorch=2.10.0=cpu_mkl*
  - torchvision
  - timm
  - transformers
  - kornia
  - captum
  - onnx
  - onnxscript
  - scikit-learn
  - pandas
  - pillow
  - pydicom
  - openpyxl
  - pytest
  - pip
  - pip:
      - onnxruntime==1.24.*
      - openvino==2026.0.*
