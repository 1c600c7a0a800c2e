fovea_add_support(learning
  SOURCES backbone.cpp classifier.cpp initial.cpp solver.cpp spreading.cpp tensor_file.cpp
          timm_folder.cpp trained_folder.cpp
  PUBLIC support::networks support::files)
