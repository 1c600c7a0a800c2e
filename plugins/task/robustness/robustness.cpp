#include "search/gallery.hpp"
#include "summary/sections.hpp"
#include "tasks/images/inspection.hpp"
#include "tasks/results/quality_report.hpp"
#include "tasks/search/scheduler.hpp"

#include <numeric>

namespace fovea::robustness {
namespace {

/// For each image, searches each perturbation's box for a point that changes the model's answer, and estimates how
/// low the margin can go. The pipeline's search records that; summary/ turns the records into results.
class Robustness {
public:
    using Options = robustness::Options;

    static void declare(Params<Options>& params) {
        params.about("Finds the perturbations that change a model's answer, and bounds the worst case");
        params.shardable();
        results::Keys keys = figure_keys();
        keys.insert(keys.end(), {"labelled",    "results",   "parameters",
                                 "ranking",     "critical",  "perturbation",
                                 "strength",    "optimizer", "diseased_turned_healthy_is_lower_limit",
                                 "wrong",       "broken",    "undecided",
                                 "robust",      "queries",   "mean_queries",
                                 "transitions", "box",       "audit",
                                 "recheck",     "flat",      "worst_strata",
                                 "quality"});
        params.figures(results::with_common_keys(keys));
        Options::declare_setup(params);
        Options::declare_quality(params);
        params
            .plugins("perturbation", &Options::perturbation, "perturbation",
                     "What may happen to a photograph; `strength` may be a list")
            .top_level()
            .required()
            .sweep("strength");
        params
            .plugins("optimizer", &Options::optimizer, "optimizer",
                     "What searches for the worst case; give several to compare them")
            .top_level()
            .or_default();
        params
            .add("stop", &Options::stop,
                 "Stop a search at its verdict, or spend its budget to find the very worst case")
            .choices({"verdict", "budget"});
        params.add("audit", &Options::audit, "Uniform samples that put each `robust` verdict to the test")
            .range(0, 1e6);
        params
            .add("recheck", &Options::recheck,
                 "The share of `robust` verdicts that is searched again, afresh and ten times as deep")
            .range(0, 1);
        params
            .add("chance", &Options::chance,
                 "Uniform samples of each box, whatever the verdict, to tell how often the answer changes by chance")
            .range(0, 1e6);
        params.add("critical", &Options::critical,
                   "Also bracket the least strength that breaks each image, up to the greatest listed");
        params
            .add("critical_precision", &Options::critical_precision,
                 "The width of that bracket, as a share of the greatest strength")
            .range(1e-4, 1);
        params.add("pictures", &Options::pictures, "Worst cases of each perturbation that the report shows")
            .range(0, 500);
        params.add("maps", &Options::maps, "How many of those also get a map of the margin, at about 50 queries each")
            .range(0, 500);
    }

    Robustness(Options options, Host host) : options_(std::move(options)), host_(host) {}

    std::vector<std::string> prepare() {
        const std::vector<std::string> searches = plan_.emplace(host_, options_).description();
        std::vector<std::string> lines =
            setup_.emplace(host_, options_, pipeline::Labels::known, options_, pipeline::Quantities::judged).plan();
        plan_->require_suited(*setup_);
        lines.insert(lines.end(), searches.begin(), searches.end());
        return lines;
    }

    std::vector<std::string> inspect() {
        return pipeline::inspect(host_, *setup_, options_.batch_size, plan_->passes(options_));
    }

    void run(Run run) {
        pipeline::ImageRecorder recorder(host_, run, *setup_, Value::table({{"cases", plan_->cases}}));
        search_images(host_, run, options_, *setup_, *plan_, recorder);
        results::save_rejected(run, *setup_, options_.decision);
        record_gallery(host_, run, options_, *setup_, *plan_);
    }

    Summary summarise(Run run) const {
        const Findings findings(run, options_);
        findings.write_images_csv();

        std::vector<Figures> figures;
        Value entries = Value::list();
        for (std::size_t i = 0; i < findings.cases().size(); ++i)
            entries.push(figures.emplace_back(findings, i, options_).entry);

        Summary summary{"Robustness",
                        Value::table({{"labelled", findings.recorded().labelled()}, {"results", entries}})};
        for (const auto section : {add_overview, add_patients_and_strata, add_worst_cases, add_transitions, add_damage,
                                   add_critical, add_silent_failures, add_trust, add_each_image})
            section({findings, figures, options_}, summary);
        findings.answers().complete(summary);
        return summary;
    }

private:
    Options options_;
    Host host_;
    std::optional<Plan> plan_;
    std::optional<pipeline::Setup> setup_;
};

} // namespace
} // namespace fovea::robustness

FOVEA_TASK(fovea::robustness::Robustness, "robustness")
