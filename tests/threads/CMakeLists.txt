# It also runs under ThreadSanitizer; see `./dev test --sanitize`.
fovea_add_test(threads SOURCES threads.cpp SANITIZED
  PLUGINS task-robustness task-train dataset-folder optimizer-direct-lsr fixture-lift fixture-linear fixture-mean)
