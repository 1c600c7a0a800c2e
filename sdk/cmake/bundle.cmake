# cmake -DBUILD=tree -DENVIRONMENT=prefix -DPREFIX=prefix -P bundle.cmake, after `cmake --install`
#
# Puts what the installed programs and plugins need of a conda environment into PREFIX/lib/fovea/runtime, and makes
# them look there alone. conda-forge's libraries find each other through $ORIGIN, so they work unchanged, which is the
# only way in which Intel lets MKL be passed on. Their licences go into PREFIX/share/doc/fovea/licenses.
cmake_minimum_required(VERSION 3.25)
file(REAL_PATH ${ENVIRONMENT} ENVIRONMENT)
set(runtime ${PREFIX}/lib/fovea/runtime)

# Opened at run time, so no program names them. MKL picks kernels by the processor, and a cluster's nodes differ.
set(opened_later
    libmkl_def.* libmkl_mc3.* libmkl_avx* libmkl_vml_* libmkl_intel_lp64.* libmkl_intel_thread.* libmkl_gnu_thread.*
    libmkl_sequential.*
    libtorch_cuda_linalg.* libcaffe2_nvrtc.* libnvrtc-builtins.* libcudnn_* libonnxruntime_providers_shared.*
    libonnxruntime_providers_cuda.* libopenvino_onnx_frontend.* openvino-*/libopenvino_intel_cpu_plugin.*)
# The variable by which a library can be told of a data file, and that file.
set(data_files SSL_CERT_FILE=ssl/cacert.pem DCMDICTPATH=share/dcmtk*/dicom.dic)

# Adds to `needed` each library of the environment that the loader maps for these binaries.
function(add_needs)
  execute_process(COMMAND ${CMAKE_COMMAND} -E env --unset=LD_LIBRARY_PATH ldd ${ARGN}
                  OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "=> /[^\n]+ \\(0x" lines "${listing}")
  list(TRANSFORM lines REPLACE "^=> (.*) \\(0x$" "\\1")
  list(REMOVE_DUPLICATES lines)
  foreach(library IN LISTS ARGN lines)
    file(REAL_PATH ${library} library)
    cmake_path(IS_PREFIX ENVIRONMENT ${library} inside)
    if(inside)
      list(APPEND needed ${library})
    endif()
  endforeach()
  list(REMOVE_DUPLICATES needed)
  set(needed ${needed} PARENT_SCOPE)
endfunction()

# A hard link takes no room, and outlives the environment as a copy does. It shares the original's permissions, so
# a file that not everyone may read is copied.
function(bring file)
  cmake_path(GET file FILENAME name)
  execute_process(COMMAND find ${file} -perm -444 -exec ln {} ${runtime}/${name} ";" ERROR_QUIET)
  if(NOT EXISTS ${runtime}/${name})
    execute_process(COMMAND install -m 644 ${file} ${runtime}/${name} COMMAND_ERROR_IS_FATAL ANY)
  endif()
endfunction()

file(STRINGS ${BUILD}/install_manifest.txt binaries ENCODING UTF-8)
string(LENGTH "${PREFIX}/" length)
set(own)
foreach(binary IN LISTS binaries)
  string(SUBSTRING "${binary}" ${length} -1 name)
  if(name MATCHES "^bin/|\\.so$")
    list(APPEND own ${name})
  endif()
endforeach()

list(TRANSFORM own PREPEND ${BUILD}/ OUTPUT_VARIABLE built)
list(TRANSFORM opened_later PREPEND ${ENVIRONMENT}/lib/)
file(GLOB opened_later ${opened_later})
add_needs(${built} ${opened_later})

file(REMOVE_RECURSE ${runtime})
file(MAKE_DIRECTORY ${runtime})
foreach(library IN LISTS needed)
  bring(${library})
endforeach()

# A library's other names stay links. libgomp.so.1 is libomp.so, and two copies would be two pools of threads.
file(GLOB names ${ENVIRONMENT}/lib/*.so*)
foreach(name IN LISTS names)
  file(REAL_PATH ${name} library)
  if(library IN_LIST needed)
    cmake_path(GET name FILENAME name)
    cmake_path(GET library FILENAME library)
    if(NOT name STREQUAL library)
      file(CREATE_LINK ${library} ${runtime}/${name} SYMBOLIC)
    endif()
  endif()
endforeach()

foreach(entry IN LISTS data_files)
  string(REGEX MATCH "(.*)=(.*)" entry ${entry})
  file(GLOB file ${ENVIRONMENT}/${CMAKE_MATCH_2})
  bring(${file})
  cmake_path(GET file FILENAME name)
  file(APPEND ${runtime}/variables "${CMAKE_MATCH_1}=${name}\n")
endforeach()

file(GLOB FILES RELATIVE ${runtime} ${runtime}/*)
set(FOLDER ${PREFIX}/share/doc/fovea/licenses)
file(REMOVE_RECURSE ${FOLDER})
block()
  include(${CMAKE_CURRENT_LIST_DIR}/licences.cmake)
endblock()

foreach(name IN LISTS own)
  if(name MATCHES "^bin/")
    file(RPATH_SET FILE ${PREFIX}/${name} NEW_RPATH "$ORIGIN/../lib/fovea/runtime")
  else()
    file(RPATH_SET FILE ${PREFIX}/${name} NEW_RPATH "$ORIGIN/../runtime")
  endif()
endforeach()
