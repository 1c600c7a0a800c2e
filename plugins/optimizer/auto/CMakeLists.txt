add_library(kriging STATIC cell.cpp process.cpp proposals.cpp samples.cpp search.cpp variogram_fit.cpp)
target_link_libraries(kriging PUBLIC Fovea::sdk Eigen3::Eigen)
# Unoptimised, Eigen is too slow to test.
target_compile_options(kriging PRIVATE $<$<BOOL:${FOVEA_SANITIZE}>:-O1>)
set_target_properties(kriging PROPERTIES DISABLE_PRECOMPILE_HEADERS ${FOVEA_SANITIZE})
fovea_add_plugin(optimizer-auto SOURCES auto.cpp LIBRARIES kriging)
