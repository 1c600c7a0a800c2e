find_package(NLopt CONFIG REQUIRED)
fovea_add_test(optimizers
  SOURCES auto.cpp contract.cpp direct.cpp random.cpp searches.cpp
          ${PROJECT_SOURCE_DIR}/plugins/task/minimize/functions.cpp
  LIBRARIES NLopt::nlopt
  PLUGINS optimizer-auto optimizer-direct optimizer-direct-linf optimizer-direct-lsr optimizer-random
          optimizer-simple-direct
  SANITIZED)
fovea_add_test(minimize SOURCES minimize.cpp
  PLUGINS optimizer-auto optimizer-direct-lsr optimizer-random reporter-html task-minimize)
fovea_add_test(kriging SOURCES kriging.cpp LIBRARIES kriging SANITIZED)
# Unoptimised, GCC cannot compile Eigen's intrinsics after the precompiled headers.
set_target_properties(test-kriging PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
