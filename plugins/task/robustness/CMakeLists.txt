fovea_add_plugin(task-robustness
  SOURCES robustness.cpp
          search/attack.cpp search/effects.cpp search/gallery.cpp search/plan.cpp search/scheduler.cpp search/track.cpp
          summary/clinic.cpp summary/critical.cpp summary/details.cpp summary/figures.cpp summary/findings.cpp
          summary/overview.cpp summary/plots.cpp summary/trust.cpp summary/worst_cases.cpp
  LIBRARIES support::clinic support::metrics support::pipeline Eigen3::Eigen)
target_include_directories(task-robustness PRIVATE .)
