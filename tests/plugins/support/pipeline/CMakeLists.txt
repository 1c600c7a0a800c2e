fovea_add_test(pipeline SOURCES data.cpp decision.cpp problems.cpp LIBRARIES support::pipeline PLUGINS fixture-greys SANITIZED)
