fovea_add_support(clinic SOURCES referrals.cpp strata.cpp tables.cpp PUBLIC support::metrics PRIVATE Boost::headers)
