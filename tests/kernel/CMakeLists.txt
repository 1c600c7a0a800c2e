fovea_add_test(kernel SOURCES config.cpp host.cpp inputs.cpp library.cpp plugins.cpp requirements.cpp run.cpp
               PLUGINS fixture-count fixture-future fixture-lift fixture-linear fixture-orphan SANITIZED)
