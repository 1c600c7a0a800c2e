fovea_add_support(kriging SOURCES cell.cpp lengths.cpp process.cpp proposals.cpp samples.cpp search.cpp
                  PUBLIC Eigen3::Eigen)
