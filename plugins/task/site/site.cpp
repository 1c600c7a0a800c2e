#include "differences.hpp"
#include "estimate.hpp"
#include "io/tables/read.hpp"
#include "pictures.hpp"
#include "report.hpp"
#include "tasks/home/labels.hpp"
#include "tasks/images/inspection.hpp"
#include "tasks/pipeline/records/growth.hpp"
#include "tasks/pipeline/records/latest.hpp"
#include "tasks/results/measure.hpp"
#include "tasks/results/quality_report.hpp"

#include <fstream>

namespace fovea::site {
namespace {

constexpr const char* list_file = "to-label.csv";

/// A grader may have filled it in where it lies.
bool holds_labels(const std::filesystem::path& file) {
    if (!exists(file)) return false;
    try {
        const tables::Table table = tables::read(file, {"image", "label"});
        const std::size_t column = table.column("label");
        return std::ranges::any_of(table.rows(), [&](const tables::Row& row) { return !row[column].empty(); });
    } catch (const InputError&) {
        return true; // it has been edited in some other way
    }
}

/// The list is handed over to the graders. It is not among the run's own files, so --fresh leaves it too.
void offer_list(Run run, const results::Rows& chosen) {
    const std::filesystem::path file = run.directory() / list_file;
    if (holds_labels(file)) return;
    files::CsvWriter list({"image", "label"});
    for (const results::Row& row : chosen) list.row({row.item().name, ""});
    std::filesystem::remove(file);
    if (!(std::ofstream(file) << list.text() << std::flush)) throw Error("cannot write " + file.string());
}

/// Sub-folders that are not named for the model's classes, such as weeks or cameras, are strata.
void take_folders_as_strata(results::AnswerTable& table) {
    const auto unexplained = [](const results::Answer& answer) {
        return answer.status == results::Status::skipped ||
               (answer.truth == results::Answer::unknown && !answer.item.label.empty() && answer.item.strata.empty());
    };
    if (!std::ranges::all_of(table.answers, unexplained)) return;
    for (results::Answer& answer : table.answers) answer.item.strata["folder"] = answer.item.label;
}

/// Says from unlabelled photographs whether the figures from home can be relied on, and from a few labels what this
/// clinic's own are. Beside the images, it records its "home" and its "labels".
class Site {
public:
    struct Options : pipeline::SetupOptions, pipeline::QualityOptions {
        std::filesystem::path home;
        std::filesystem::path labels;
        int to_label = 50;
    };

    static void declare(Params<Options>& params) {
        params.about("Whether a model's figures from home hold at a new clinic, or from week to week");
        params.shardable();
        params.figures(results::with_common_keys({"alarm", "reason", "shift", "latest", "estimate", "home",
                                                  "called_diseased", "rejected_share", "agreement", "quality"}));
        Options::declare_setup(params);
        Options::declare_quality(params);
        params
            .add("home", &Options::home,
                 "A finished evaluate run of the same system, on photographs that it did not learn from")
            .required();
        params.add("labels", &Options::labels, "to-label.csv, filled in: the columns image and label");
        params.add("to_label", &Options::to_label, "How many photographs to-label.csv lists").min(1);
    }

    Site(Options options, Host host) : options_(std::move(options)), host_(host) {}

    std::vector<std::string> prepare() {
        const pipeline::Setup& setup = setup_.emplace(host_, options_, pipeline::Labels::any, options_);
        if (setup.decision.answers().empty())
            throw InputError(
                "the model gives a score, so it has no answer to rely on\nsay where the score is cut, with "
                "decision.cuts or a fitted [calibrator]");
        home_run_ = home::open_home(host_, options_.home, setup);
        if (!options_.labels.empty()) labels_ = home::read_labels(options_.labels, setup);
        std::vector<std::string> plan = setup.plan();
        plan.push_back(
            fmt::format("home: {}, {} images", options_.home.string(), home_run_->summary()["images"].number()));
        return plan;
    }

    std::vector<std::string> inspect() { return pipeline::inspect(host_, *setup_, options_.batch_size); }

    void run(Run run) {
        const results::RecordedAnswers at_home(*home_run_);
        const Home home{home::Photographs::of(at_home, at_home.assessed()).thinned(),
                        behaviour_of(at_home.assessed(), at_home.recorded.checked(), options_.seed),
                        measure(at_home.answered(), {"sensitivity", "specificity", "auc", "accuracy"}, options_.seed)};
        pipeline::record_latest(run, "home/", home);
        pipeline::record_latest(run, "labels/", labels_);
        pipeline::admit_new_images(run, setup_->data);
        pipeline::predict_images(host_, run, *setup_, options_.batch_size, home::appearance_recorder());
        results::save_rejected(run, *setup_, options_.decision);

        const home::Familiarity familiarity(home.photographs);
        const imaging::Fit& fit = setup_->predictor.fit();
        save_pictures(run, "here", {run, options_.decision, pipeline::Labels::any}, setup_->data, fit, familiarity);
        try {
            const pipeline::Data data(host_, home_run_->config()["data"],
                                      home_run_->config()["seed"].value_or(std::int64_t{0}));
            save_pictures(run, "home", at_home, data, fit, familiarity);
        } catch (const InputError&) {
            host_.note("the photographs of home are not at hand, so the report shows none of them");
        }
    }

    Summary summarise(Run run) const {
        results::RecordedAnswers answers(run, options_.decision, pipeline::Labels::any);
        take_folders_as_strata(answers.table);
        home::apply_labels(answers, pipeline::latest_record(run, "labels/").as<home::Labels>());
        const Home home = pipeline::latest_record(run, "home/").as<Home>();
        const home::Familiarity familiarity(home.photographs);
        answers.write_images_csv(
            {{"unfamiliar", [&](const results::Answer& answer) {
                  return familiarity.knows(answers.record_of(answer)[home::appearance_key].as<home::Appearance>()) ? 0
                                                                                                                   : 1;
              }}});
        offer_list(run, to_label(answers.answered(), options_.to_label, options_.seed));

        Summary summary = report(answers, home, options_.seed);
        add_pictures(summary, run);
        results::add_quality_check(summary, answers, options_.seed, "");
        answers.complete(summary);
        return summary;
    }

private:
    Options options_;
    Host host_;
    std::optional<pipeline::Setup> setup_;
    std::optional<StoredRun> home_run_;
    home::Labels labels_;
};

} // namespace
} // namespace fovea::site

FOVEA_TASK(fovea::site::Site, "site")
