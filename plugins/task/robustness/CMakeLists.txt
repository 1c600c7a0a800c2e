fovea_add_plugin(task-robustness
  SOURCES robustness.cpp
          search/gallery.cpp
          summary/clinic.cpp summary/critical.cpp summary/details.cpp summary/figures.cpp summary/findings.cpp
          summary/overview.cpp summary/plots.cpp summary/quantities.cpp summary/ranking.cpp summary/trust.cpp
          summary/worst_cases.cpp
  LIBRARIES support::tasks support::metrics support::pipeline)
target_include_directories(task-robustness PRIVATE .)
