fovea_add_support(expectation SOURCES causes.cpp expectation.cpp expected.cpp recipes.cpp PUBLIC support::pipeline PRIVATE support::tables)
