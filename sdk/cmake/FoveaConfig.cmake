# find_package(Fovea) gives:
#
#   Fovea::sdk        the headers, which need no other library
#   Fovea::tasks      the path of an image, and all else that the built-in tasks are made of: static libraries
#   Fovea::fovea      the program, for tests
#   Fovea::manifest   the tool that writes a plugin's manifest
#   fovea_add_plugin  see FoveaPlugin.cmake
#
# Every path starts from this file, so it serves the build tree and an installation alike, even one that was moved.
if(CMAKE_VERSION VERSION_LESS 3.22)
  set(Fovea_FOUND FALSE)
  set(Fovea_NOT_FOUND_MESSAGE "Fovea needs CMake 3.22 or later, and this is ${CMAKE_VERSION}.")
  return()
endif()

if(NOT TARGET Fovea::sdk)
  # Links first, since /lib may stand for /usr/lib.
  get_filename_component(_fovea_prefix "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
  get_filename_component(_fovea_prefix "${_fovea_prefix}/../../.." ABSOLUTE)

  add_library(Fovea::sdk INTERFACE IMPORTED)
  set_target_properties(Fovea::sdk PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${_fovea_prefix}/include"
                                              INTERFACE_COMPILE_FEATURES cxx_std_20)
  add_executable(Fovea::fovea IMPORTED)
  set_target_properties(Fovea::fovea PROPERTIES IMPORTED_LOCATION "${_fovea_prefix}/bin/fovea")
  add_executable(Fovea::manifest IMPORTED)
  set_target_properties(Fovea::manifest PROPERTIES IMPORTED_LOCATION "${_fovea_prefix}/bin/fovea-manifest")

  add_library(Fovea::tasks INTERFACE IMPORTED)
  target_include_directories(Fovea::tasks INTERFACE "${_fovea_prefix}/include/fovea-support")
  target_link_libraries(Fovea::tasks INTERFACE Fovea::sdk)
  foreach(_fovea_name tasks pipeline maps imaging metrics tables files)
    target_link_libraries(Fovea::tasks INTERFACE "${_fovea_prefix}/lib/fovea/support/libsupport_${_fovea_name}.a")
  endforeach()
  set(_fovea_folders "${_fovea_prefix}/lib/fovea/runtime" "${_fovea_prefix}/lib")
  if(EXISTS "${_fovea_prefix}/lib/fovea/support/libraries.txt")
    file(STRINGS "${_fovea_prefix}/lib/fovea/support/libraries.txt" _fovea_folders)
  endif()
  foreach(_fovea_name fmt crypto icuuc pugixml zip freexl opencv_core opencv_imgcodecs opencv_imgproc)
    find_library(Fovea_${_fovea_name} ${_fovea_name} PATHS ${_fovea_folders} NO_DEFAULT_PATH)
    mark_as_advanced(Fovea_${_fovea_name})
    target_link_libraries(Fovea::tasks INTERFACE "${Fovea_${_fovea_name}}")
  endforeach()
  unset(_fovea_folders)
  unset(_fovea_prefix)
endif()

include("${CMAKE_CURRENT_LIST_DIR}/FoveaPlugin.cmake")
