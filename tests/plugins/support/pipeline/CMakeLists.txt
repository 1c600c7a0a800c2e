fovea_add_test(pipeline SOURCES data.cpp decision.cpp LIBRARIES support::pipeline PLUGINS fixture-greys SANITIZED)
