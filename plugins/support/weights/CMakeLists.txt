fovea_add_support(weights
  SOURCES checkpoint.cpp mapped_file.cpp model_config.cpp network_choice.cpp onnx_file.cpp output_kind.cpp pickle.cpp
          preprocessor.cpp safetensors.cpp source.cpp state_dict.cpp stored_tensor.cpp torch_file.cpp zip.cpp
  PRIVATE support::files support::hub Eigen3::Eigen)
