find_package(Eigen3 CONFIG REQUIRED)
add_compile_definitions(FOVEA_PLUGIN_VERSION="${FOVEA_PLUGIN_VERSION}")

# For loops that run once for every query, and so must vectorise: reductions, roots, and minima and maxima too.
set(FOVEA_VECTORISING -fopenmp-simd -ffinite-math-only -fno-signed-zeros -fno-trapping-math -fno-math-errno
                      $<$<NOT:$<BOOL:${FOVEA_SANITIZE}>>:-O3>)

add_subdirectory(support)
fovea_add_folders(*/*)

get_directory_property(folders SUBDIRECTORIES)
list(FILTER folders EXCLUDE REGEX "/support$")
foreach(folder IN LISTS folders)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    # A target is optimised fully if it has loops of its own over pixels or points.
    get_target_property(libraries ${target} LINK_LIBRARIES)
    if(libraries MATCHES "support::(learning|networks)")
      fovea_build_quickly(${target} torch)
    elseif(libraries MATCHES "support::fault")
      fovea_build_quickly(${target} vectorising)
    elseif(target MATCHES "^(perturbation-|decoder-|kriging|model-gradability|model-onnx|dataset-phantom)")
      fovea_build_quickly(${target} usual)
    else()
      fovea_build_quickly(${target} light)
    endif()

    # By target, so that a library which an earlier build left behind is not installed.
    get_target_property(type ${target} TYPE)
    if(type STREQUAL MODULE_LIBRARY)
      set_property(GLOBAL APPEND PROPERTY FOVEA_PLUGINS ${target})
      install(FILES $<TARGET_FILE:${target}> ${FOVEA_PLUGIN_DIR}/${target}.json DESTINATION lib/fovea/plugins)
    endif()
  endforeach()
endforeach()
