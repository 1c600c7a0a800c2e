#include "search/scheduler.hpp"

#include "pipeline/reader.hpp"
#include "search/track.hpp"

#include <fovea/random.hpp>

#include <chrono>
#include <list>

namespace fovea::robustness {
namespace {

/// An image whose searches are under way.
struct Subject {
    pipeline::Loaded image;
    std::uint64_t seed = 0;
    std::optional<Eye> eye = {};   ///< once the model has seen it clean
    std::deque<Track> tracks = {}; ///< by sweep, then optimizer
    std::int64_t forward_passes = 0;
    double model_seconds = 0;

    bool done() const { return eye && std::ranges::all_of(tracks, &Track::done); }
};

/// One place in a batch. Without a track, it is the clean image.
struct Query {
    Subject* subject;
    Track* track = nullptr;
    Theta theta = {};
};

class Scheduler {
public:
    Scheduler(Host host, const Options& options, pipeline::Setup& setup, const Plan& plan, pipeline::Ledger& ledger)
        : host_(host), options_(&options), setup_(&setup), plan_(&plan), ledger_(&ledger),
          batch_size_(options.batch_size),
          reader_(host, setup.data, ledger.pending(), setup.predictor.fit(), batch_size_) {}

    void run() {
        for (admit(); !subjects_.empty(); admit()) {
            host_.throw_if_cancelled();
            const std::vector<Query> batch = gather();
            judge(batch);
            advance(batch);
            retire();
            queries_ += batch.size();
            ledger_->show_progress(fmt::format("{} queries", queries_));
        }
    }

private:
    /// Takes in images until a batch can be filled with the very next point of each search.
    void admit() {
        std::size_t searches = 0;
        for (const Subject& subject : subjects_)
            searches += subject.eye ? std::ranges::count(subject.tracks, false, &Track::done) : 1;
        while (searches < batch_size_ && !reader_.done()) {
            pipeline::Loaded image = reader_.next();
            if (!image.skipped.empty()) {
                ledger_->skip(image);
                continue;
            }
            setup_->predictor.warn_if_stretched(image.original);
            const std::uint64_t seed = seed_for(options_->seed, item_of(image).name);
            subjects_.emplace_back(std::move(image), seed);
            ++searches;
        }
    }

    /// The next point of each search, oldest image first; then, while there is room, the ones after.
    std::vector<Query> gather() {
        std::vector<Query> batch;
        std::vector<Query> searches;
        for (Subject& subject : subjects_) {
            if (!subject.eye) batch.push_back({&subject});
            for (Track& track : subject.tracks)
                if (!track.done()) searches.push_back({&subject, &track});
        }
        const std::size_t room = batch_size_ - std::min(batch.size(), batch_size_);
        searches.resize(std::min(searches.size(), room));
        std::vector<std::vector<Theta>> wanted;
        wanted.reserve(searches.size());
        for (const Query& search : searches) wanted.push_back(search.track->wanted(room + 1 - searches.size()));
        for (std::size_t depth = 0; depth < room; ++depth)
            for (std::size_t i = 0; i < searches.size() && batch.size() < batch_size_; ++i)
                if (depth < wanted[i].size())
                    batch.push_back({searches[i].subject, searches[i].track, std::move(wanted[i][depth])});
        return batch;
    }

    void judge(const std::vector<Query>& batch) {
        pipeline::Predictor& predictor = setup_->predictor;
        const auto start = std::chrono::steady_clock::now();
        predictor.forward(batch.size(), [&](std::size_t i, Image out) {
            const auto& [subject, track, theta] = batch[i];
            if (track != nullptr) track->perturbation().apply(subject->image.picture, theta, subject->seed, out);
            else std::ranges::copy(subject->image.picture.view().values(), out.data);
        });
        const std::chrono::duration<double> each = (std::chrono::steady_clock::now() - start) / batch.size();
        for (std::size_t i = 0; i < batch.size(); ++i) {
            const auto& [subject, track, theta] = batch[i];
            const std::span<const float> outputs = predictor.outputs(i, item_of(subject->image).name);
            ++subject->forward_passes;
            subject->model_seconds += predictor.seconds_per_image();
            if (track != nullptr)
                track->deliver(theta, setup_->decision.judge(outputs, subject->eye->truth), each.count());
            else begin(*subject, outputs);
        }
    }

    void begin(Subject& subject, std::span<const float> clean) const {
        const pipeline::Decision& decision = setup_->decision;
        const std::string& label = item_of(subject.image).label;
        const int truth = label.empty() ? decision.answer(clean) : *decision.answer_for(label);
        const pipeline::Judgement judgement = decision.judge(clean, truth);
        subject.eye = {truth, decision.answer(clean), judgement.margin};
        subject.eye->findings.assign(plan_->cases.size(), {Verdict::wrong, judgement.margin, judgement.answer});
        if (options_->critical) subject.eye->brackets.resize(plan_->cases.size());
        for (const Sweep& sweep : plan_->sweeps)
            for (std::size_t optimizer = 0; optimizer < plan_->optimizers.size(); ++optimizer)
                subject.tracks.emplace_back(*plan_, sweep, optimizer, *options_,
                                            seed_for(subject.seed, sweep.listed(0).type()), judgement.margin <= 0);
    }

    /// Lets the searches that got judgements, and those just begun, choose their next points.
    void advance(const std::vector<Query>& batch) const {
        std::vector<Track*> tracks;
        for (const Query& query : batch) {
            if (query.track == nullptr)
                for (Track& track : query.subject->tracks) tracks.push_back(&track);
            else if (std::ranges::find(tracks, query.track) == tracks.end()) tracks.push_back(query.track);
        }
        host_.parallel_for(tracks.size(), [&](std::size_t i) { tracks[i]->advance(); });
    }

    void retire() {
        for (Subject& subject : subjects_) {
            if (!subject.done()) continue;
            for (std::size_t i = 0; i < subject.tracks.size(); ++i) collect(*subject.eye, subject.tracks[i], i);
            warn_if_flat(*subject.eye);
            ledger_->finish(subject.image, Value(*subject.eye)
                                               .set("forward_passes", subject.forward_passes)
                                               .set("model_seconds", subject.model_seconds));
        }
        subjects_.remove_if([](const Subject& subject) { return subject.done(); });
    }

    void collect(Eye& eye, const Track& track, std::size_t number) const {
        const std::size_t sweep = number / plan_->optimizers.size();
        for (std::size_t rung = 0; rung < plan_->sweeps[sweep].strengths().size(); ++rung) {
            const std::size_t index = plan_->case_of(sweep, rung, number % plan_->optimizers.size());
            if (eye.margin <= 0) {
                eye.findings[index].broken_share = track.finding(rung).broken_share;
                continue;
            }
            eye.findings[index] = track.finding(rung);
            if (options_->critical) eye.brackets[index] = track.bracket();
        }
    }

    void warn_if_flat(const Eye& eye) {
        if (std::ranges::none_of(eye.findings, &Finding::flat) || std::exchange(warned_of_flat_, true)) return;
        host_.warn("the margins of some searches are tied or clipped, so they give no bound and no `robust`\n"
                   "one-hot, saturated, rounded or int8 outputs do that; give Fovea the model's float logits");
    }

    const Item& item_of(const pipeline::Loaded& image) const { return setup_->data.items()[image.index]; }

    Host host_;
    const Options* options_;
    pipeline::Setup* setup_;
    const Plan* plan_;
    pipeline::Ledger* ledger_;
    std::size_t batch_size_;
    pipeline::Reader reader_;
    std::list<Subject> subjects_;
    std::size_t queries_ = 0;
    bool warned_of_flat_ = false;
};

} // namespace

void search_images(Host host, const Options& options, pipeline::Setup& setup, const Plan& plan,
                   pipeline::Ledger& ledger) {
    Scheduler(host, options, setup, plan, ledger).run();
}

} // namespace fovea::robustness
