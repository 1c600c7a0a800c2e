find_library(FOVEA_openvino_LIBRARY NAMES openvino_c libopenvino_c.so.2600 REQUIRED)
fovea_add_plugin(model-onnx SOURCES compiled.cpp graph.cpp onnx.cpp
                 LIBRARIES support::files support::onnx support::weights ${FOVEA_openvino_LIBRARY})
