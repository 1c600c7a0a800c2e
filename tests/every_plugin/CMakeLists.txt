fovea_add_test(every-plugin SOURCES inputs.cpp keys.cpp trials.cpp
  LIBRARIES needed-options support::imaging fmt::fmt PLUGINS fixture-greys fixture-linear fixture-redness)
