# Static libraries that plugins share, in layers. Each includes only those before it; tests/layout has the arrows.

# fovea_add_support(NAME FOLDER folder... [HEADERS name] [PUBLIC library...] [PRIVATE library...])
#
# The target support::NAME, from the sources in these folders. Headers are named from here: "io/json.hpp".
function(fovea_add_support name)
  cmake_parse_arguments(PARSE_ARGV 1 support "" "HEADERS" "FOLDER;PUBLIC;PRIVATE")
  list(TRANSFORM support_FOLDER APPEND /*.cpp)
  file(GLOB sources CONFIGURE_DEPENDS ${support_FOLDER})
  list(FILTER sources EXCLUDE REGEX "/optics/(disc|fault).cpp")
  add_library(support_${name} STATIC ${sources})
  add_library(support::${name} ALIAS support_${name})
  set_target_properties(support_${name} PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/fovea/support)
  target_include_directories(support_${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(support_${name} PUBLIC Fovea::sdk fmt::fmt ${support_PUBLIC} PRIVATE ${support_PRIVATE})
  if(NOT support_HEADERS)
    set(support_HEADERS usual)
  endif()
  fovea_build_quickly(support_${name} ${support_HEADERS})
endfunction()

# A library that is found by name, since its CMake package is missing or asks for headers which nothing includes.
function(fovea_find name header)
  find_path(FOVEA_${name}_INCLUDE ${header} PATH_SUFFIXES onnxruntime onnxruntime/core/session REQUIRED)
  add_library(found::${name} INTERFACE IMPORTED GLOBAL)
  target_include_directories(found::${name} INTERFACE ${FOVEA_${name}_INCLUDE})
  foreach(library IN LISTS ARGN)
    find_library(FOVEA_${library}_LIBRARY ${library} REQUIRED)
    target_link_libraries(found::${name} INTERFACE ${FOVEA_${library}_LIBRARY})
  endforeach()
endfunction()

# io
find_package(OpenSSL REQUIRED)
find_package(pugixml CONFIG REQUIRED)
find_package(ICU REQUIRED QUIET COMPONENTS uc)
fovea_find(zip zip.h zip)
fovea_find(freexl freexl.h freexl)
fovea_add_support(files FOLDER io PRIVATE nlohmann_json::nlohmann_json OpenSSL::Crypto)
fovea_add_support(tables FOLDER io/tables
                  PRIVATE support::files Boost::headers ICU::uc pugixml::pugixml found::zip found::freexl)

# numerics
fovea_add_support(box FOLDER numerics/box HEADERS light)
fovea_add_support(metrics FOLDER numerics/metrics PRIVATE Boost::headers)
fovea_add_support(partition FOLDER numerics/partition)

# imaging
find_package(OpenCV CONFIG REQUIRED QUIET GLOBAL COMPONENTS core imgcodecs imgproc)
find_package(JPEG REQUIRED GLOBAL)
fovea_add_support(imaging FOLDER imaging imaging/segmentation
                  PRIVATE opencv_core opencv_imgcodecs opencv_imgproc Eigen3::Eigen)
# Each query with a camera fault or a mask runs these, and their loops vectorise only at this level.
set_source_files_properties(imaging/lit_disc.cpp imaging/resample.cpp imaging/segmentation/mask.cpp
                            PROPERTIES SKIP_PRECOMPILE_HEADERS ON
                            COMPILE_OPTIONS $<$<NOT:$<BOOL:${FOVEA_SANITIZE}>>:-O3>)
fovea_add_support(decoding FOLDER imaging/decoding PRIVATE JPEG::JPEG)
fovea_add_support(maps FOLDER imaging/maps PUBLIC support::imaging PRIVATE support::metrics)
fovea_add_headers(vectorising OPTIONS ${FOVEA_VECTORISING})
fovea_add_support(optics FOLDER imaging/optics HEADERS vectorising)
target_compile_options(support_optics PRIVATE ${FOVEA_VECTORISING})
# What each camera fault's plugin links; see fault.hpp.
add_library(support_fault OBJECT imaging/optics/disc.cpp imaging/optics/fault.cpp)
add_library(support::fault ALIAS support_fault)
target_link_libraries(support_fault PUBLIC support::optics support::imaging)
target_compile_options(support_fault INTERFACE ${FOVEA_VECTORISING})
set_source_files_properties(imaging/optics/disc.cpp PROPERTIES COMPILE_OPTIONS "${FOVEA_VECTORISING}")

# weights
find_package(CURL 7.85 REQUIRED)
fovea_find(onnxruntime onnxruntime_cxx_api.h onnxruntime)
fovea_add_support(hub FOLDER weights/hub HEADERS light PRIVATE support::files CURL::libcurl)
fovea_add_support(weights FOLDER weights PRIVATE support::files support::hub Eigen3::Eigen)
fovea_add_support(architectures FOLDER weights/architectures HEADERS light PUBLIC support::weights PRIVATE support::files)
fovea_add_support(onnx FOLDER weights/onnx PRIVATE support::weights found::onnxruntime)

# torch
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_library(FOVEA_torch_LIBRARY torch REQUIRED)
fovea_find(torch ATen/ATen.h torch_cpu c10)
target_compile_definitions(found::torch INTERFACE AT_PER_OPERATOR_HEADERS)
# Nothing calls libtorch itself, but it is what brings in the CUDA half where there is one.
target_link_options(found::torch INTERFACE LINKER:--push-state,--no-as-needed,${FOVEA_torch_LIBRARY},--pop-state)
fovea_find(dnnl oneapi/dnnl/dnnl.hpp dnnl)
fovea_add_headers(torch HEADERS <ATen/core/Tensor.h> LIBRARIES found::torch OPTIONS ${FOVEA_LIGHT_OPTIMISATION})
fovea_add_support(networks FOLDER torch/networks
                  PUBLIC support::architectures found::torch PRIVATE support::files found::dnnl OpenMP::OpenMP_CXX)
target_compile_options(support_networks PRIVATE $<$<NOT:$<BOOL:${FOVEA_SANITIZE}>>:-O3>)
set_target_properties(support_networks PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
fovea_add_support(learning FOLDER torch/learning HEADERS torch PUBLIC support::networks support::files)

# tasks
fovea_add_support(pipeline HEADERS light
                  FOLDER tasks/images tasks/decision tasks/identity tasks/pipeline tasks/pipeline/records tasks/search
                  PUBLIC support::files support::imaging PRIVATE support::maps support::metrics Eigen3::Eigen)
# Their loops run for every query or draw, and so must vectorise.
set_source_files_properties(tasks/decision/mask_form.cpp tasks/images/augmenter.cpp tasks/images/stages.cpp
                            PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS "-O3;-fno-trapping-math")
fovea_add_support(tasks FOLDER tasks tasks/results tasks/figures tasks/stored tasks/home tasks/expectation HEADERS light
                  PUBLIC support::pipeline support::metrics PRIVATE support::tables Boost::headers Eigen3::Eigen)
# Each file of tasks/figures defines a function of its own name, so that a new figure touches nothing else.
file(GLOB figures CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/tasks/figures tasks/figures/*.cpp)
list(TRANSFORM figures REPLACE "(.*)\\.cpp" "FOVEA_FIGURES(\\1)")
list(JOIN figures "\n" figures)
file(CONFIGURE OUTPUT generated/figure_files.inc CONTENT "${figures}\n")
target_include_directories(support_tasks PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

# The SDK's Fovea::tasks. An outside task starts from `predict`, so it gets the headers that `predict` reaches.
function(fovea_ship_includes_of file)
  cmake_path(GET file PARENT_PATH beside)
  file(STRINGS ${file} names REGEX "^#include \"")
  list(TRANSFORM names REPLACE "#include \"(.*)\".*" "\\1")
  foreach(name IN LISTS names)
    set(header ${beside}/${name})
    if(NOT EXISTS ${header})
      set(header ${CMAKE_CURRENT_SOURCE_DIR}/${name})
    endif()
    get_source_file_property(shipped ${header} FOVEA_SHIPPED)
    cmake_path(IS_PREFIX CMAKE_CURRENT_SOURCE_DIR ${header} is_support)
    if(is_support AND NOT shipped)
      set_source_files_properties(${header} PROPERTIES FOVEA_SHIPPED ON)
      cmake_path(RELATIVE_PATH header OUTPUT_VARIABLE place)
      cmake_path(GET place PARENT_PATH folder)
      install(FILES ${header} DESTINATION include/fovea-support/${folder})
      fovea_ship_includes_of(${header})
    endif()
  endforeach()
endfunction()
file(GLOB predict ${PROJECT_SOURCE_DIR}/plugins/task/predict/*.?pp)
foreach(file IN LISTS predict)
  fovea_ship_includes_of(${file})
endforeach()
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include/fovea-support)
foreach(layer io numerics imaging tasks)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${layer} ${PROJECT_BINARY_DIR}/include/fovea-support/${layer} SYMBOLIC)
endforeach()
find_path(FOVEA_fmt_INCLUDE fmt/format.h REQUIRED)
fovea_ship_folder(${FOVEA_fmt_INCLUDE}/fmt include/fovea-support/fmt)
# FoveaConfig.cmake lists the same.
foreach(name tasks pipeline maps imaging metrics tables files)
  install(FILES $<TARGET_FILE:support_${name}> DESTINATION lib/fovea/support)
endforeach()
# An installation has the libraries that these need within it. This file, which is not installed, finds the build's.
cmake_path(GET FOVEA_zip_LIBRARY PARENT_PATH libraries)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/lib/fovea/support/libraries.txt CONTENT ${libraries})
