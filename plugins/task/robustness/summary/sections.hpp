// The sections of the report, in their order. Each adds its blocks, and its figures if it has any of its own.
#pragma once

#include "summary/figures.hpp"
#include "tasks/results/tables.hpp"

namespace fovea::robustness {

using results::add;

/// What every section draws on.
struct SectionInputs {
    const Findings& findings;
    const std::vector<Figures>& figures; ///< one for each case, over all the images
    const Options& options;
};

/// The finding in words, the plots and the table of results; also the terminal's table.
void add_overview(const SectionInputs& inputs, Summary& summary);
/// Parts of the overview. The ranking is of a run with several perturbations, some at the camera; it gives `ranking`.
void add_ranking(const SectionInputs& inputs, Summary& summary);
/// The overview's opening where a mask or a number is judged: the faults ranked by what they do to it, as `ranking`.
void add_quantities(const SectionInputs& inputs, Summary& summary);
void add_accuracy_plots(const SectionInputs& inputs, Summary& summary);
/// Also gives `patients` as taken.
void add_patients_and_strata(const SectionInputs& inputs, Summary& summary);
/// Pairs of pictures, before and after.
void add_worst_cases(const SectionInputs& inputs, Summary& summary);
void add_transitions(const SectionInputs& inputs, Summary& summary);
/// Which parameters do the damage, and maps of the margin.
void add_damage(const SectionInputs& inputs, Summary& summary);
void add_critical(const SectionInputs& inputs, Summary& summary);
/// With a quality check: what it rejects as taken, and what it does to the verdicts.
void add_silent_failures(const SectionInputs& inputs, Summary& summary);
/// The cost of the searches, their checks, and what the verdicts mean.
void add_trust(const SectionInputs& inputs, Summary& summary);
/// A row for each source, and one for each image.
void add_each_image(const SectionInputs& inputs, Summary& summary);

/// The exhibits of one sweep, the most alarming first.
std::vector<PicturedCase> exhibits_of(const SectionInputs& inputs, std::size_t sweep);

} // namespace fovea::robustness
