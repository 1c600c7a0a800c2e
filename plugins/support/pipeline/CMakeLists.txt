fovea_add_support(pipeline
  SOURCES cautions.cpp data.cpp decision.cpp decision_rules.cpp detector.cpp duplicates.cpp fellow_eyes.cpp
          inspection.cpp ledger.cpp predictions.cpp predictor.cpp reader.cpp recorded.cpp setup.cpp trained.cpp
  PUBLIC support::calibration support::files support::imaging)
