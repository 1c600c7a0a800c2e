#pragma once

#include "tasks/pipeline/records/image_recorder.hpp"
#include "tasks/pipeline/records/predict_images.hpp"
#include "tasks/search/plan.hpp"

namespace fovea::pipeline {

/// Takes each pending image to its verdicts, and records it. Every batch is filled from many searches at once,
/// so the model is never idle and hardly ever judges a point that turns out not to be needed.
/// The lowest point of each sweep is put to the model once more, and the run is refused unless that comes out the same.
void search_images(Host host, Run run, const SearchOptions& options, Setup& setup, const Plan& plan,
                   ImageRecorder& recorder);

/// The same, but to tell whether the model keeps its own answer, whatever the label. An image goes through one
/// perturbation after another until one breaks it; the rest stay `undecided`. `annotate` sees it as taken.
void search_answers(Host host, Run run, const SearchOptions& options, Setup& setup, const Plan& plan,
                    ImageRecorder& recorder, const Annotate& annotate);

} // namespace fovea::pipeline
