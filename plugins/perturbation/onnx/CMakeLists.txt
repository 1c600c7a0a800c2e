fovea_add_plugin(perturbation-onnx SOURCES graph.cpp onnx.cpp LIBRARIES support::box support::onnx support::weights)
