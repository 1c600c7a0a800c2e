#include "tasks/search/scheduler.hpp"

#include "tasks/images/image_loader.hpp"
#include "tasks/pipeline/reference.hpp"
#include "tasks/pipeline/stopwatch.hpp"
#include "tasks/search/arithmetic.hpp"
#include "tasks/search/image_sweep.hpp"
#include "tasks/stored/pattern_seeds.hpp"

#include <fovea/random.hpp>

#include <list>
#include <set>

namespace fovea::pipeline {
namespace {

/// What a run spends, at most, on repeating a query of each sweep before any verdict stands.
constexpr double repeating_seconds = 1;

/// The query of a sweep that gave its least margin. If chance has changed an answer, it is this one.
struct Lowest {
    double margin;
    const Perturbation* perturbation;
    Theta theta;
    BatchRunner::Observation seen;
};

/// An image's sweep, which stays open until its lowest query has been repeated.
struct OpenSweep : ImageSweep {
    using ImageSweep::ImageSweep;

    bool closed() const { return done() && !lowest; }
    std::vector<Request> next_points(std::size_t count) const {
        return done() ? std::vector(1, Request{lowest->theta}) : wanted(count);
    }

    std::optional<Lowest> lowest;
};

/// An image whose searches are under way.
struct OpenImage {
    Loaded image;
    std::uint64_t pattern_seed = 0;
    std::optional<SearchedImage> searched = {}; ///< once the model has seen it clean
    Reference reference = {};
    std::optional<double> clean_estimate = {};
    Value annotations = {};
    std::deque<OpenSweep> image_sweeps = {}; ///< by sweep, then optimizer
    std::int64_t forward_passes = 0;
    double model_seconds = 0;

    bool done() const { return searched && std::ranges::all_of(image_sweeps, &OpenSweep::closed); }
};

/// One place in a batch. Without a sweep, it is the clean image.
struct Query {
    OpenImage* open_image;
    OpenSweep* image_sweep = nullptr;
    Request request = {};

    bool repeats_lowest() const { return image_sweep != nullptr && image_sweep->done(); }

    BatchRunner::Query for_runner() const {
        if (image_sweep == nullptr) return {&open_image->image};
        return {&open_image->image, repeats_lowest() ? image_sweep->lowest->perturbation : &image_sweep->perturbation(),
                request.theta, open_image->pattern_seed};
    }
};

class Scheduler {
public:
    /// `annotate` is empty for `search_images`.
    Scheduler(Host host, Run run, const SearchOptions& options, Setup& setup, const Plan& plan, ImageRecorder& recorder,
              Annotate annotate)
        : host_(host), options_(&options), setup_(&setup), plan_(&plan), recorder_(&recorder),
          annotate_(std::move(annotate)), pattern_seed_(pattern_seed_of(run)), arithmetic_(arithmetic_of(run, setup)),
          batch_size_(options.batch_size), runner_(setup, plan.at_camera()),
          loader_(host, setup.data, recorder.pending(), runner_.fits(), batch_size_) {}

    void run() {
        for (admit(); !open_images_.empty(); admit()) {
            host_.throw_if_cancelled();
            std::vector<Query> batch = gather();
            const auto coarse =
                std::ranges::stable_partition(batch, [](const Query& each) { return !each.request.coarse; });
            judge({batch.begin(), coarse.begin()}, float32);
            judge(with_clean_estimates(batch, {coarse.begin(), coarse.end()}), arithmetic_);
            advance(batch);
            retire();
            queries_ += batch.size();
            recorder_->show_progress(fmt::format("{} queries", queries_));
        }
    }

private:
    /// Takes in images until a batch can be filled with the very next point of each search.
    void admit() {
        std::size_t searches = 0;
        for (const OpenImage& open_image : open_images_)
            searches +=
                open_image.searched ? std::ranges::count(open_image.image_sweeps, false, &OpenSweep::closed) : 1;
        while (searches < batch_size_ && !loader_.done()) {
            Loaded image = loader_.next();
            if (!image.skipped.empty()) {
                recorder_->skip(image);
                continue;
            }
            const std::uint64_t seed = pattern_seed_.of(options_->seed, item_of(image).name, image.hash);
            open_images_.emplace_back(std::move(image), seed);
            ++searches;
        }
    }

    /// The next point of each search, oldest image first; then, while there is room, the ones after.
    std::vector<Query> gather() {
        std::vector<Query> batch;
        std::vector<Query> searches;
        for (OpenImage& open_image : open_images_) {
            if (!open_image.searched) batch.push_back({&open_image});
            for (OpenSweep& image_sweep : open_image.image_sweeps)
                if (!image_sweep.closed()) searches.push_back({&open_image, &image_sweep});
        }
        const std::size_t room = batch_size_ - std::min(batch.size(), batch_size_);
        searches.resize(std::min(searches.size(), room));
        std::vector<std::vector<Request>> wanted;
        wanted.reserve(searches.size());
        for (const Query& search : searches)
            wanted.push_back(search.image_sweep->next_points(room + 1 - searches.size()));
        for (std::size_t depth = 0; depth < room; ++depth)
            for (std::size_t i = 0; i < searches.size() && batch.size() < batch_size_; ++i)
                if (depth < wanted[i].size())
                    batch.push_back({searches[i].open_image, searches[i].image_sweep, std::move(wanted[i][depth])});
        return batch;
    }

    /// `coarse`, and the clean image of each that `batch` has just shown to need a search.
    std::vector<Query> with_clean_estimates(const std::vector<Query>& batch, std::vector<Query> coarse) const {
        if (arithmetic_ == float32) return coarse;
        for (const auto& [open_image, image_sweep, request] : batch)
            if (image_sweep == nullptr && !open_image->searched->findings.empty() && open_image->searched->margin > 0)
                coarse.push_back({open_image, nullptr, {.theta = {}, .coarse = true}});
        return coarse;
    }

    void judge(const std::vector<Query>& batch, const std::string& arithmetic) {
        if (batch.empty()) return;
        const Stopwatch stopwatch;
        std::vector<BatchRunner::Query> queries(batch.size());
        std::ranges::transform(batch, queries.begin(), &Query::for_runner);
        runner_.run(queries, arithmetic);
        const double seconds_each = stopwatch.seconds() / static_cast<double>(batch.size());
        const std::vector<Outcome> outcomes = outcomes_of(batch);
        for (std::size_t i = 0; i < batch.size(); ++i) {
            if (batch[i].repeats_lowest()) runner_.require_same(i, batch[i].image_sweep->lowest->seen);
            else take(batch[i], i, outcomes[i], seconds_each);
        }
        for (std::size_t i = 0; i < batch.size(); ++i) {
            if (!batch[i].repeats_lowest()) continue;
            if (repeated_sweeps_.insert(&batch[i].image_sweep->sweep()).second)
                runner_.repeat(queries[i], repeating_seconds / static_cast<double>(plan_->sweeps.size()));
            batch[i].image_sweep->lowest.reset();
        }
    }

    /// Of the last batch. A clean image first gets its reference.
    std::vector<Outcome> outcomes_of(const std::vector<Query>& batch) const {
        std::vector<Outcome> outcomes(batch.size());
        host_.parallel_for(batch.size(), [&](std::size_t i) {
            OpenImage& open_image = *batch[i].open_image;
            if (!open_image.searched)
                open_image.reference = reference_of(*setup_, open_image.image, runner_.outputs(i),
                                                    tests_own_answer() ? Truth::own : Truth::known);
            if (!batch[i].repeats_lowest()) outcomes[i] = runner_.judge(i, open_image.reference);
        });
        return outcomes;
    }

    /// `place` is that of the query in the last batch.
    void take(const Query& query, std::size_t place, const Outcome& outcome, double seconds) const {
        const auto& [open_image, image_sweep, request] = query;
        ++open_image->forward_passes;
        open_image->model_seconds += setup_->predictor.seconds_per_image();
        if (!open_image->searched) {
            begin(*open_image, place, outcome);
            return;
        }
        if (image_sweep == nullptr) {
            open_image->clean_estimate = outcome.margin;
            return;
        }
        image_sweep->deliver(request, outcome, seconds);
        if (!request.coarse && (!image_sweep->lowest || outcome.margin < image_sweep->lowest->margin))
            image_sweep->lowest = {outcome.margin, &image_sweep->perturbation(), request.theta,
                                   runner_.observation(place)};
    }

    bool tests_own_answer() const { return annotate_ != nullptr; }

    /// `place` is that of the clean image in the last batch.
    void begin(OpenImage& open_image, std::size_t place, const Outcome& clean) const {
        const Decision& decision = setup_->decision;
        const int predicted = decision.answers().empty() ? clean.answer : decision.answer(runner_.outputs(place));
        open_image.searched = {
            .truth = open_image.reference.answer, .predicted = predicted, .margin = clean.margin, .value = clean.value};
        if (annotate_) open_image.annotations = annotate_(open_image.image, place);
        open_image.annotations.update(runner_.grading(place));
        if (clean.rejected) return;
        Finding unsearched{clean.margin > 0 ? Verdict::undecided : Verdict::wrong};
        set_worst_case(unsearched, {}, clean);
        open_image.searched->findings.assign(plan_->cases.size(), unsearched);
        if (options_->critical) open_image.searched->brackets.resize(plan_->cases.size());
    }

    /// Begins the image's next sweep, if it is due; says whether it was.
    bool add_sweep(OpenImage& open_image) const {
        const std::size_t next = open_image.image_sweeps.size() / plan_->optimizers.size();
        if (open_image.searched->findings.empty() || next == plan_->sweeps.size()) return false;
        const auto passed = [](const ImageSweep& image_sweep) { return image_sweep.done() && !image_sweep.broken(); };
        if (tests_own_answer() && !std::ranges::all_of(open_image.image_sweeps, passed)) return false;
        const Sweep& sweep = plan_->sweeps[next];
        const std::uint64_t seed =
            seed_for(seed_for(options_->seed, item_of(open_image.image).name), sweep.listed(0).type());
        const StageSizes sizes{open_image.image.working.photograph.extent(), open_image.image.picture.extent()};
        for (std::size_t optimizer = 0; optimizer < plan_->optimizers.size(); ++optimizer)
            open_image.image_sweeps
                .emplace_back(*plan_, sweep, optimizer, *options_, sizes, seed,
                              ImageSweep::Clean{open_image.searched->margin, open_image.clean_estimate})
                .advance();
        return true;
    }

    /// Lets the searches that got judgements choose their next points, and begins those that are due.
    void advance(const std::vector<Query>& batch) const {
        std::vector<OpenSweep*> image_sweeps;
        std::vector<OpenImage*> open_images;
        for (const Query& query : batch) {
            if (query.image_sweep != nullptr && !query.image_sweep->done() &&
                std::ranges::count(image_sweeps, query.image_sweep) == 0)
                image_sweeps.push_back(query.image_sweep);
            if (std::ranges::count(open_images, query.open_image) == 0) open_images.push_back(query.open_image);
        }
        host_.parallel_for(image_sweeps.size(), [&](std::size_t i) { image_sweeps[i]->advance(); });
        // Confirming has shown the model the lowest point twice already.
        for (OpenSweep* each : image_sweeps)
            if (each->done() && each->explored() && !each->broken() && repeated_sweeps_.contains(&each->sweep()))
                each->lowest.reset();
        host_.parallel_for(open_images.size(), [&](std::size_t i) {
            while (add_sweep(*open_images[i])) {
            }
        });
    }

    void retire() {
        for (OpenImage& open_image : open_images_) {
            if (!open_image.done()) continue;
            for (std::size_t i = 0; i < open_image.image_sweeps.size(); ++i)
                collect(*open_image.searched, open_image.image_sweeps[i], i);
            warn_if_flat(*open_image.searched);
            const Cost cost{open_image.forward_passes, open_image.model_seconds, arithmetic_};
            recorder_->finish(
                open_image.image,
                Value(*open_image.searched).update(open_image.annotations).update(pattern_seed_).update(cost));
        }
        open_images_.remove_if([](const OpenImage& open_image) { return open_image.done(); });
    }

    void collect(SearchedImage& searched, const ImageSweep& image_sweep, std::size_t number) const {
        const std::size_t sweep = number / plan_->optimizers.size();
        for (std::size_t strength_index = 0; strength_index < plan_->sweeps[sweep].strengths().size();
             ++strength_index) {
            const std::size_t index = plan_->case_of(sweep, strength_index, number % plan_->optimizers.size());
            if (searched.margin <= 0) {
                searched.findings[index].broken_share = image_sweep.finding(strength_index).broken_share;
                continue;
            }
            searched.findings[index] = image_sweep.finding(strength_index);
            if (options_->critical) searched.brackets[index] = image_sweep.bracket();
        }
    }

    void warn_if_flat(const SearchedImage& searched) {
        if (std::ranges::none_of(searched.findings, &Finding::flat) || std::exchange(warned_of_flat_, true)) return;
        host_.warn("the margins of some searches are tied or clipped, so they give no bound and no `robust`\n"
                   "one-hot, saturated, rounded or int8 outputs do that; give Fovea the model's float logits");
    }

    const Item& item_of(const Loaded& image) const { return setup_->data.items()[image.index]; }

    Host host_;
    const SearchOptions* options_;
    Setup* setup_;
    const Plan* plan_;
    ImageRecorder* recorder_;
    Annotate annotate_;
    PatternSeed pattern_seed_;
    std::string arithmetic_;
    std::size_t batch_size_;
    BatchRunner runner_;
    ImageLoader loader_;
    std::list<OpenImage> open_images_;
    std::set<const Sweep*> repeated_sweeps_;
    std::size_t queries_ = 0;
    bool warned_of_flat_ = false;
};

} // namespace

void search_images(Host host, Run run, const SearchOptions& options, Setup& setup, const Plan& plan,
                   ImageRecorder& recorder) {
    Scheduler(host, run, options, setup, plan, recorder, {}).run();
}

void search_answers(Host host, Run run, const SearchOptions& options, Setup& setup, const Plan& plan,
                    ImageRecorder& recorder, const Annotate& annotate) {
    Scheduler(host, run, options, setup, plan, recorder, annotate).run();
}

} // namespace fovea::pipeline
