fovea_add_plugin(fixture-redness SOURCES redness.cpp)
set_target_properties(fixture-redness PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/lib)
fovea_add_test(explain SOURCES explain.cpp LIBRARIES support::imaging PLUGINS task-explain explainer-model-map fixture-redness)
