# Without a manifest, since its kind is chosen when it is loaded.
add_library(fixture-faulty MODULE faulty/entry.cpp faulty/models.cpp faulty/others.cpp)
target_link_libraries(fixture-faulty PRIVATE Fovea::sdk)
set_target_properties(fixture-faulty PROPERTIES PREFIX "")

fovea_add_test(contract SOURCES command.cpp faults.cpp PLUGINS fixture-faulty fixture-greys fixture-lift fixture-orphan)
add_library(needed-options STATIC needed_options.cpp)
target_link_libraries(needed-options PUBLIC harness PRIVATE made-weights fmt::fmt)
fovea_add_test(built-in-contracts SOURCES built_in.cpp LIBRARIES needed-options PLUGINS fixture-greys fixture-linear)
