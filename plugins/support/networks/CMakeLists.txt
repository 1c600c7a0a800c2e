# LibTorch's own CMake package asks for protobuf, MKL and the CUDA toolkit, none of which its users need.
find_path(TORCH_INCLUDE_DIR ATen/ATen.h REQUIRED)
find_library(TORCH_LIBRARY torch REQUIRED)
find_library(TORCH_CPU_LIBRARY torch_cpu REQUIRED)
find_library(TORCH_C10_LIBRARY c10 REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

fovea_add_support(networks
  SOURCES device.cpp layers.cpp network_model.cpp parameters.cpp pixel_loops.cpp sparse_convolution.cpp
          winograd.cpp
  PUBLIC support::weights ${TORCH_CPU_LIBRARY} ${TORCH_C10_LIBRARY}
  PRIVATE support::files OpenMP::OpenMP_CXX)
target_include_directories(support_networks SYSTEM PUBLIC ${TORCH_INCLUDE_DIR})
target_compile_definitions(support_networks PUBLIC AT_PER_OPERATOR_HEADERS)
# Nothing calls libtorch itself, but it is what brings in the CUDA half where there is one.
target_link_options(support_networks INTERFACE LINKER:--push-state,--no-as-needed,${TORCH_LIBRARY},--pop-state)
set_source_files_properties(pixel_loops.cpp sparse_convolution.cpp winograd.cpp PROPERTIES COMPILE_OPTIONS -O3)
