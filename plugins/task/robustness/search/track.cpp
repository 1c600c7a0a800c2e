#include "search/track.hpp"

#include <fovea/random.hpp>

#include <chrono>

namespace fovea::robustness {
namespace {

bool inside(const Box& box, const Theta& theta) {
    return std::ranges::equal(
        box, theta, [](const Parameter& side, double value) { return side.low <= value && value <= side.high; });
}

} // namespace

Track::Track(const Sweep& sweep, const Optimizer& optimizer, const Options& options, std::uint64_t seed)
    : sweep_(&sweep), optimizer_(&optimizer), options_(&options), seed_(seed) {}

std::vector<Theta> Track::wanted(std::size_t count) const {
    // Points after a break are wasted, and most breaks come early: so look further ahead only as the search ages.
    const auto age = static_cast<std::size_t>(attack_->finding().queries);
    return attack_->wanted(options_->stop_at_verdict() ? std::min(count, std::max<std::size_t>(age, 2)) : count);
}

void Track::deliver(const Theta& theta, pipeline::Judgement judgement, double seconds) {
    memory_.ahead.emplace(theta, judgement);
    seconds_ += seconds;
}

void Track::advance() {
    const auto start = std::chrono::steady_clock::now();
    if (trials_.empty()) begin_attack();
    while (attack_) {
        attack_->advance();
        if (!attack_->done()) break;
        trials_.back().finding = attack_->finding();
        trials_.back().finding.seconds = std::exchange(seconds_, 0);
        attack_.reset();
        if (!sweep_->nested()) memory_ = {};
        for (Trial& trial : trials_) learn_from_memory(trial);
        begin_attack();
    }
    seconds_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void Track::begin_attack() {
    while (std::optional<Trial> next = next_trial()) {
        const bool listed = trials_.size() < sweep_->strengths().size();
        Trial& trial = trials_.emplace_back(std::move(*next));
        Attack::Rules rules{options_->stop_at_verdict(), options_->audit,
                            seed_for(seed_, fmt::to_string(trial.strength))};
        if (!listed) rules = {.seed = rules.seed, .patience = critical_patience};
        learn_from_memory(trial);
        if (rules.stop_at_verdict && trial.finding.verdict == Verdict::broken) continue;
        attack_.emplace(*trial.perturbation, *optimizer_, rules, memory_);
        return;
    }
}

void Track::learn_from_memory(Trial& trial) const {
    Finding& finding = trial.finding;
    for (const auto& [theta, judgement] : memory_.used) {
        const bool lower = std::isnan(finding.margin) || judgement.margin < finding.margin;
        if (!lower || !inside(trial.perturbation->box(), theta)) continue;
        finding.margin = judgement.margin;
        finding.answer = judgement.answer;
        finding.theta = theta;
    }
    if (finding.margin <= 0) finding.verdict = Verdict::broken;
    // An audit, or the search of another box, may have seen below the estimate.
    if (!std::isnan(finding.bound)) finding.bound = std::min(finding.bound, finding.margin);
}

std::optional<Track::Trial> Track::next_trial() const {
    const std::size_t rung = trials_.size();
    if (rung < sweep_->strengths().size()) return Trial{sweep_->strengths()[rung].number(), &sweep_->listed(rung)};
    return options_->critical && !sweep_->strengths().front().is_null() ? next_critical_trial() : std::nullopt;
}

std::optional<Track::Trial> Track::next_critical_trial() const {
    const double greatest = sweep_->strengths().back().number();
    const Bracket known = bracket();
    if (sweep_->discrete()) {
        // Unless the boxes nest, no strength speaks for another, so each smaller one is tried.
        const auto end = static_cast<std::int64_t>(std::fmin(known.high, greatest));
        for (std::int64_t whole = sweep_->nested() ? static_cast<std::int64_t>(known.low) + 1 : 1; whole < end;
             ++whole) {
            const auto strength = static_cast<double>(whole);
            if (std::ranges::find(trials_, strength, &Trial::strength) != trials_.end()) continue;
            if (const Perturbation* perturbation = sweep_->at(strength)) return Trial{strength, perturbation};
        }
    } else if (sweep_->nested() && known.high - known.low > options_->critical_precision * greatest) {
        const double middle = (known.low + known.high) / 2;
        if (const Perturbation* perturbation = sweep_->at(middle)) return Trial{middle, perturbation};
    }
    return std::nullopt;
}

Bracket Track::bracket() const {
    Bracket bracket;
    if (sweep_->strengths().front().is_null()) return bracket;
    for (const Trial& trial : trials_)
        if (trial.finding.verdict == Verdict::broken) bracket.high = std::fmin(bracket.high, trial.strength);
    bracket.low = 0;
    for (std::size_t i = 0; i < trials_.size(); ++i) {
        if (std::isnan(bracket.high) || trials_[i].strength < bracket.high)
            bracket.low = std::max(bracket.low, trials_[i].strength);
        if (i >= sweep_->strengths().size()) bracket.queries += trials_[i].finding.queries;
    }
    return bracket;
}

} // namespace fovea::robustness
