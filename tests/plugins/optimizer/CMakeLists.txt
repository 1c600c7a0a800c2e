find_package(NLopt CONFIG REQUIRED)
fovea_add_test(optimizers
  SOURCES contract.cpp direct.cpp random.cpp searches.cpp ${PROJECT_SOURCE_DIR}/plugins/task/minimize/functions.cpp
  LIBRARIES NLopt::nlopt
  PLUGINS optimizer-direct optimizer-direct-linf optimizer-direct-lsr optimizer-random optimizer-simple-direct
  SANITIZED)
