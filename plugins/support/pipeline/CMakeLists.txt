fovea_add_support(pipeline
  SOURCES cautions.cpp class_order.cpp data.cpp decision.cpp decision_logits.cpp decision_rules.cpp detector.cpp duplicates.cpp fellow_eyes.cpp
          inspection.cpp ledger.cpp predictions.cpp predictor.cpp reader.cpp recorded.cpp setup.cpp stages.cpp trained.cpp
          examiner.cpp predict_images.cpp quality.cpp quality_report.cpp
          attack.cpp effects.cpp scheduler.cpp search_plan.cpp track.cpp
  PRIVATE support::metrics Eigen3::Eigen
  PUBLIC support::calibration support::files support::imaging)
# Its loop runs for every query, and so must vectorise.
set_source_files_properties(stages.cpp PROPERTIES COMPILE_OPTIONS "-O3;-fno-trapping-math")
