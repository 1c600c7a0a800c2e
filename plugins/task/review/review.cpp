#include "answers.hpp"
#include "figures.hpp"
#include "page.hpp"
#include "report.hpp"
#include "tasks/images/preview.hpp"
#include "tasks/pipeline/names.hpp"
#include "tasks/pipeline/records/latest.hpp"

#include <fmt/format.h>

namespace fovea::review {
namespace {

constexpr const char* study_prefix = "study/";

/// The expert check of the DIRECT-LSR paper (its Figure 6): a break counts only if a doctor could still have read the
/// photograph. Unlike the paper's page, this one shows no file name.
class Review {
public:
    struct Options {
        std::int64_t seed = 0;
        Value data;
        std::filesystem::path run;
        std::vector<std::filesystem::path> answers;
        int cases = 60;
        double max_megabytes = 25;
        std::string consensus = "majority";
    };

    static void declare(Params<Options>& params) {
        params.about("Asks doctors which worst cases they could still read, and counts only those breaks");
        params.figures({"cases", "images", "gradable", "gradable_as_taken", "attack_success_rate",
                        "gradable_attack_success_rate", "gradable_break_rate", "kappa", "agreement", "rank"});
        params.add("seed", &Options::seed, "Seed of the choice and the order of the cases").top_level();
        params.plugin("data", &Options::data, "dataset", "Only if the photographs have moved since the run")
            .top_level();
        params.add("run", &Options::run, R"(The folder of a finished robustness run with stop = "budget")").required();
        params.add("answers", &Options::answers, "The files that reviewers saved from the page, or folders of them");
        params.add("cases", &Options::cases, "Most cases on the page; each is one photograph under one perturbation")
            .min(1);
        params.add("max_megabytes", &Options::max_megabytes, "The page takes no more cases than fit into this size")
            .range(0.01, 400);
        params
            .add("consensus", &Options::consensus, "How many of its reviewers must be able to read a gradable picture")
            .choices({"majority", "all", "any"});
    }

    Review(Options options, Host host) : options_(std::move(options)), host_(host) {}

    std::vector<std::string> prepare() {
        source_.emplace(host_, options_.run).shuffle(options_.seed);
        answers_ = read_answers(options_.answers, *source_);
        replay_.emplace(host_, *source_, options_.data);
        host_.parallel_for(chosen().size(), [&](std::size_t i) { replay_->verify(chosen()[i]); });
        for (const std::string& warning : answers_.warnings) host_.warn(warning);
        return {fmt::format("review: {}; at most {} of {}", source_->identity, chosen().size(),
                            pipeline::counted(source_->cases.size(), "case")),
                "answers: " + pipeline::counted(answers_.reviewers.size(), "reviewer")};
    }

    void run(Run run) const {
        const Value earlier = pipeline::latest_record(run, study_prefix);
        if (!earlier.is_null() && earlier["review"] != source_->identity)
            throw InputError(
                fmt::format("the run in {} has changed since the review in {} was made, and answers to "
                            "that page no longer fit\nmake a new review with --fresh, or use another --out",
                            options_.run.string(), run.directory().string()));
        const Page page = make_page(host_, source_->identity, chosen(), *replay_,
                                    static_cast<std::size_t>(options_.max_megabytes * 1e6));
        run.write("review.html", page.html);
        if (page.cases < chosen().size() && answers_.reviewers.empty())
            host_.warn(fmt::format("only {} of {} cases fit into {} MB\nfor more, raise task.max_megabytes", page.cases,
                                   chosen().size(), options_.max_megabytes));

        Study study{source_->identity, source_->cases.size(), page.cases,       source_->sweeps,
                    answered(),        answers_.reviewers,    answers_.warnings};
        study.system = source_->system;
        for (const PictureVotes& voted : breaks_to_show(count_votes(study, options_.consensus))) {
            const std::vector<Picture> pictures = replay_->pictures(*voted.of);
            for (const std::size_t rank : {std::size_t{0}, voted.rank})
                run.write(picture_file(*voted.of, rank), pipeline::preview(pictures[rank]));
        }
        pipeline::record_latest(run, study_prefix, study);
    }

    Summary summarise(Run run) const {
        const Value latest = pipeline::latest_record(run, study_prefix);
        if (latest.is_null()) return {"Review", Value::table(), {blocks::Text{"The page is not made yet.", "finding"}}};
        const auto study = latest.as<Study>();
        return study.reviewers.empty() ? invitation(study, run) : report(study, options_.consensus, options_.seed, run);
    }

private:
    std::span<const ReviewCase> chosen() const {
        return std::span(source_->cases).first(std::min<std::size_t>(source_->cases.size(), options_.cases));
    }

    /// On whichever page of this review they stood.
    std::vector<ReviewCase> answered() const {
        std::vector<ReviewCase> cases;
        for (const ReviewCase& each : source_->cases)
            if (std::ranges::any_of(answers_.reviewers,
                                    [&](const ReviewerAnswers& one) { return one.unreadable.contains(each.id); }))
                cases.push_back(each);
        return cases;
    }

    Options options_;
    Host host_;
    std::optional<Source> source_;
    std::optional<Replay> replay_;
    Answers answers_;
};

} // namespace
} // namespace fovea::review

FOVEA_TASK(fovea::review::Review, "review")
