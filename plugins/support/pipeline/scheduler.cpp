#include "pipeline/scheduler.hpp"

#include "pipeline/reader.hpp"
#include "pipeline/track.hpp"

#include <fovea/random.hpp>

#include <chrono>
#include <list>

namespace fovea::pipeline {
namespace {

/// An image whose searches are under way.
struct Subject {
    Loaded image;
    std::uint64_t seed = 0;
    std::optional<Eye> eye = {}; ///< once the model has seen it clean
    Value annotations = {};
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
    /// `annotate` is empty for `search_images`.
    Scheduler(Host host, const SearchOptions& options, Setup& setup, const Plan& plan, Ledger& ledger,
              Annotate annotate)
        : host_(host), options_(&options), setup_(&setup), plan_(&plan), ledger_(&ledger),
          annotate_(std::move(annotate)), batch_size_(options.batch_size), examiner_(setup, plan.at_camera()),
          reader_(host, setup.data, ledger.pending(), examiner_.fits(), batch_size_) {}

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
            Loaded image = reader_.next();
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
        const auto start = std::chrono::steady_clock::now();
        std::vector<Examiner::Query> queries;
        queries.reserve(batch.size());
        for (const auto& [subject, track, theta] : batch)
            queries.push_back(
                {&subject->image, track != nullptr ? &track->perturbation() : nullptr, theta, subject->seed});
        examiner_.examine(queries);
        const std::chrono::duration<double> each = (std::chrono::steady_clock::now() - start) / batch.size();
        for (std::size_t i = 0; i < batch.size(); ++i) {
            const auto& [subject, track, theta] = batch[i];
            ++subject->forward_passes;
            subject->model_seconds += setup_->predictor.seconds_per_image();
            if (track != nullptr) track->deliver(theta, examiner_.judge(i, subject->eye->truth), each.count());
            else begin(*subject, i);
        }
    }

    bool tests_own_answer() const { return annotate_ != nullptr; }

    /// `place` is that of the clean image in the last batch.
    void begin(Subject& subject, std::size_t place) const {
        const Decision& decision = setup_->decision;
        const std::string& label = item_of(subject.image).label;
        const int predicted = decision.answer(examiner_.outputs(place));
        const int truth = label.empty() || tests_own_answer() ? predicted : *decision.answer_for(label);
        const Outcome clean = examiner_.judge(place, truth);
        subject.eye = {truth, predicted, clean.margin};
        if (annotate_) subject.annotations = annotate_(subject.image, place);
        subject.annotations.update(examiner_.grading(place));
        if (clean.rejected) return;
        subject.eye->findings.assign(
            plan_->cases.size(), {clean.margin > 0 ? Verdict::undecided : Verdict::wrong, clean.margin, clean.answer});
        if (options_->critical) subject.eye->brackets.resize(plan_->cases.size());
    }

    /// Begins the image's next sweep, if it is due; says whether it was.
    bool add_sweep(Subject& subject) const {
        const std::size_t next = subject.tracks.size() / plan_->optimizers.size();
        if (subject.eye->findings.empty() || next == plan_->sweeps.size()) return false;
        const auto passed = [](const Track& track) { return track.done() && !track.broken(); };
        if (tests_own_answer() && !std::ranges::all_of(subject.tracks, passed)) return false;
        const Sweep& sweep = plan_->sweeps[next];
        for (std::size_t optimizer = 0; optimizer < plan_->optimizers.size(); ++optimizer)
            subject.tracks
                .emplace_back(*plan_, sweep, optimizer, *options_, seed_for(subject.seed, sweep.listed(0).type()),
                              subject.eye->margin <= 0)
                .advance();
        return true;
    }

    /// Lets the searches that got judgements choose their next points, and begins those that are due.
    void advance(const std::vector<Query>& batch) const {
        std::vector<Track*> tracks;
        std::vector<Subject*> subjects;
        for (const Query& query : batch) {
            if (query.track != nullptr && std::ranges::count(tracks, query.track) == 0) tracks.push_back(query.track);
            if (std::ranges::count(subjects, query.subject) == 0) subjects.push_back(query.subject);
        }
        host_.parallel_for(tracks.size(), [&](std::size_t i) { tracks[i]->advance(); });
        host_.parallel_for(subjects.size(), [&](std::size_t i) {
            while (add_sweep(*subjects[i])) {
            }
        });
    }

    void retire() {
        for (Subject& subject : subjects_) {
            if (!subject.done()) continue;
            for (std::size_t i = 0; i < subject.tracks.size(); ++i) collect(*subject.eye, subject.tracks[i], i);
            warn_if_flat(*subject.eye);
            ledger_->finish(subject.image, Value(*subject.eye)
                                               .update(subject.annotations)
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

    const Item& item_of(const Loaded& image) const { return setup_->data.items()[image.index]; }

    Host host_;
    const SearchOptions* options_;
    Setup* setup_;
    const Plan* plan_;
    Ledger* ledger_;
    Annotate annotate_;
    std::size_t batch_size_;
    Examiner examiner_;
    Reader reader_;
    std::list<Subject> subjects_;
    std::size_t queries_ = 0;
    bool warned_of_flat_ = false;
};

} // namespace

void search_images(Host host, const SearchOptions& options, Setup& setup, const Plan& plan, Ledger& ledger) {
    Scheduler(host, options, setup, plan, ledger, {}).run();
}

void search_answers(Host host, const SearchOptions& options, Setup& setup, const Plan& plan, Ledger& ledger,
                    const Annotate& annotate) {
    Scheduler(host, options, setup, plan, ledger, annotate).run();
}

} // namespace fovea::pipeline
