add_library(lesion-finder-parts STATIC drawing.cpp evening.cpp fit.cpp known_disease.cpp landmarks.cpp moments.cpp
  regions.cpp score.cpp sharpening.cpp views.cpp)
target_link_libraries(lesion-finder-parts PUBLIC support::learning)
fovea_add_plugin(model-lesion-finder SOURCES lesion_finder.cpp LIBRARIES lesion-finder-parts support::learning support::maps)
