fovea_add_support(kriging SOURCES cell.cpp process.cpp proposals.cpp samples.cpp search.cpp variogram_fit.cpp
                  PUBLIC Eigen3::Eigen)
# Unoptimised, Eigen is too slow to test.
target_compile_options(support_kriging PRIVATE $<$<BOOL:${FOVEA_SANITIZE}>:-O1>)
