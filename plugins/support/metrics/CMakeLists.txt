fovea_add_support(metrics
  SOURCES agreement.cpp auc_difference.cpp bootstrap.cpp intervals.cpp noninferiority.cpp paired.cpp ranking.cpp
          reliability.cpp
  PRIVATE Boost::headers)
