fovea_add_test(onnx SOURCES onnx.cpp PLUGINS model-onnx model-resnet)
