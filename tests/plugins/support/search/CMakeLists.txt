set(FOVEA_PLUGIN_DIR ${PROJECT_BINARY_DIR}/tests/lib)
fovea_add_plugin(fixture-erratic SOURCES erratic.cpp)
fovea_add_plugin(fixture-lamp SOURCES lamp.cpp)
fovea_add_plugin(fixture-spots SOURCES spots.cpp)
get_property(perturbations GLOBAL PROPERTY FOVEA_PLUGINS)
list(FILTER perturbations INCLUDE REGEX "^perturbation-")
fovea_add_test(search SOURCES arithmetic.cpp false_robust.cpp preprocessing.cpp repeatability.cpp reproduction.cpp
  LIBRARIES support::files support::imaging
  PLUGINS task-perturb task-predict task-review task-robustness dataset-folder dataset-phantom optimizer-auto
          optimizer-direct-lsr optimizer-direct-linf optimizer-simple-direct reporter-html ${perturbations}
          fixture-erratic fixture-greys fixture-lamp fixture-lift fixture-linear fixture-spots)
