fovea_add_support(optics SOURCES blur.cpp colour.cpp exposure.cpp warp.cpp words.cpp)
# These loops run once for every query, so they must vectorise: reductions, roots, and minima and maxima too.
set(vectorising -fopenmp-simd -ffinite-math-only -fno-signed-zeros -fno-trapping-math -fno-math-errno
                $<$<NOT:$<BOOL:${FOVEA_SANITIZE}>>:-O3>)
target_compile_options(support_optics PRIVATE ${vectorising})

# What each camera fault's plugin links; see fault.hpp.
add_library(support_fault OBJECT disc.cpp fault.cpp)
add_library(support::fault ALIAS support_fault)
target_link_libraries(support_fault PUBLIC support::optics support::imaging)
target_compile_definitions(support_fault PRIVATE FOVEA_PLUGIN_VERSION="${FOVEA_PLUGIN_VERSION}")
target_compile_options(support_fault INTERFACE ${vectorising})
set_source_files_properties(disc.cpp PROPERTIES COMPILE_OPTIONS "${vectorising}")
