fovea_add_plugin(perturbation-geometric SOURCES geometric.cpp warp.cpp LIBRARIES support::optics)
set_source_files_properties(warp.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS "${FOVEA_VECTORISING}")
