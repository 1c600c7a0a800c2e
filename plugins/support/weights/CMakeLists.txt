fovea_add_support(weights
  SOURCES mapped_file.cpp model_config.cpp preprocessor.cpp safetensors.cpp source.cpp state_dict.cpp stored_tensor.cpp
  PRIVATE support::files Eigen3::Eigen)
