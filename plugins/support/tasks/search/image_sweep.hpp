#pragma once

#include "tasks/search/attack.hpp"
#include "tasks/search/plan.hpp"

namespace fovea::pipeline {

/// One image through one sweep with one optimizer: a search and its checks at each listed strength, from the least up,
/// and then the searches that narrow down the critical strength. Where boxes nest, each builds on what the others saw.
class ImageSweep {
public:
    /// The margin of the photograph as taken.
    struct Clean {
        double margin;
        std::optional<double> estimate; ///< in the coarse arithmetic, if there is one
    };

    /// An image that is wrong as taken gets only the samples of `chance`.
    ImageSweep(const Plan& plan, const Sweep& sweep, std::size_t optimizer, const SearchOptions& options,
               StageSizes sizes, std::uint64_t seed, Clean clean);
    ImageSweep(const ImageSweep&) = delete;
    ImageSweep& operator=(const ImageSweep&) = delete;

    /// Goes on as far as the judgements delivered allow. Call it before the first `wanted`.
    void advance();
    bool done() const { return !attack_; }

    const Sweep& sweep() const { return *sweep_; }
    const Perturbation& perturbation() const { return attack_->perturbation(); }
    /// At most `count` points for the model to judge.
    std::vector<Request> wanted(std::size_t count) const;
    /// `seconds` is the point's share of its batch's time.
    void deliver(const Request& request, Outcome judgement, double seconds);

    /// Once it is done: the finding at a listed strength, and the critical strength.
    const Finding& finding(std::size_t strength_index) const { return trials_[strength_index].finding; }
    Bracket bracket() const;
    /// At any strength.
    bool broken() const;
    /// Whether any point was estimated.
    bool explored() const { return explored_; }

private:
    /// What a trial goes through, in order. Each is an Attack, and may be left out.
    enum class Step { search, audit, recheck, chance };

    struct Trial {
        double strength;
        const Perturbation* perturbation;
        Finding finding = {};
    };

    std::optional<Trial> next_trial() const;
    std::optional<Trial> next_critical_trial() const;
    /// Goes on to the next step that has work to do, if there is one.
    void begin_attack();
    void begin_step();
    void begin_search(const Optimizer& optimizer, Attack::Rules rules);
    void end_step();
    /// Lets a finding profit from every point that was seen within its box.
    void learn_from_memory(Trial& trial) const;

    const Plan* plan_;
    const Sweep* sweep_;
    std::size_t optimizer_;
    const SearchOptions* options_;
    StageSizes sizes_;
    std::uint64_t seed_;
    bool wrong_;
    std::optional<double> clean_error_; ///< none unless exploring is worth a try
    bool explored_ = false;
    Memory memory_;
    std::vector<Trial> trials_; ///< the listed strengths come first
    Step step_ = Step::chance;  ///< of the last trial
    std::optional<Attack> attack_;
    double seconds_ = 0;
};

} // namespace fovea::pipeline
