#include "tasks/search/image_sweep.hpp"

#include "tasks/pipeline/stopwatch.hpp"

#include <fovea/random.hpp>

namespace fovea::pipeline {
namespace {

bool inside(const Box& box, const Theta& theta) {
    return std::ranges::equal(
        box, theta, [](const Parameter& side, double value) { return side.low <= value && value <= side.high; });
}

} // namespace

ImageSweep::ImageSweep(const Plan& plan, const Sweep& sweep, std::size_t optimizer, const SearchOptions& options,
                       StageSizes sizes, std::uint64_t seed, Clean clean)
    : plan_(&plan), sweep_(&sweep), optimizer_(optimizer), options_(&options), sizes_(sizes), seed_(seed),
      wrong_(clean.margin <= 0) {
    if (clean.estimate && Exploration(*clean.estimate - clean.margin).allowance() < clean.margin)
        clean_error_ = *clean.estimate - clean.margin;
}

std::vector<Request> ImageSweep::wanted(std::size_t count) const {
    // Points after a break are wasted, and most breaks come early: so look further ahead only as the search ages.
    const auto age = static_cast<std::size_t>(attack_->finding().queries);
    return attack_->wanted(attack_->rules().stop_at_break ? std::min(count, std::max<std::size_t>(age, 2)) : count);
}

void ImageSweep::deliver(const Request& request, Outcome judgement, double seconds) {
    if (request.coarse) memory_.estimates.emplace(request.theta, judgement.margin);
    else memory_.ahead.emplace(request.theta, judgement);
    explored_ = explored_ || request.coarse;
    seconds_ += seconds;
}

void ImageSweep::advance() {
    const Stopwatch stopwatch;
    if (trials_.empty()) begin_attack();
    while (attack_) {
        attack_->advance();
        if (!attack_->done()) break;
        if (attack_->needs_float32()) {
            Attack::Rules rules = attack_->rules();
            rules.clean_error.reset();
            begin_search(plan_->optimizers[optimizer_], rules);
            continue;
        }
        end_step();
        begin_attack();
    }
    seconds_ += stopwatch.seconds();
}

void ImageSweep::begin_attack() {
    while (!attack_) {
        if (step_ == Step::chance) {
            std::optional<Trial> next = next_trial();
            if (!next) return;
            if (!sweep_->nested()) memory_ = {};
            learn_from_memory(trials_.emplace_back(std::move(*next)));
        }
        step_ = step_ == Step::chance ? Step::search : static_cast<Step>(static_cast<int>(step_) + 1);
        begin_step();
    }
}

void ImageSweep::begin_step() {
    const auto& [strength, perturbation, finding] = trials_.back();
    const bool listed = trials_.size() <= sweep_->strengths().size();
    const bool robust = listed && finding.verdict == Verdict::robust;
    // Each check has a stream of its own: what it promises needs points that owe nothing to the search.
    const std::uint64_t seed = seed_for(seed_, fmt::to_string(strength));
    switch (step_) {
    case Step::search: {
        const bool stop = !listed || options_->stop_at_verdict();
        Attack::Rules rules{stop, stop, seed};
        if (!listed) rules.patience = critical_patience;
        // Whoever spends the budget wants the very worst case, which estimates would blur.
        if (stop) rules.clean_error = clean_error_;
        const bool settled = wrong_ || (stop && finding.verdict == Verdict::broken);
        if (!settled) begin_search(plan_->optimizers[optimizer_], rules);
        break;
    }
    case Step::audit:
        if (robust && options_->audit > 0)
            attack_.emplace(*perturbation, options_->audit, Attack::Rules{.seed = seed_for(seed, "audit")}, memory_);
        break;
    case Step::recheck:
        if (robust && Random(seed_for(seed, "chosen")).uniform() < options_->recheck) {
            const Attack::Rules rules{true, false, seed_for(seed, "recheck"), recheck_depth * finding.queries};
            begin_search(plan_->deep_optimizers[optimizer_], rules);
        }
        break;
    case Step::chance:
        if (listed && options_->chance > 0)
            attack_.emplace(*perturbation, options_->chance, Attack::Rules{false, false, seed_for(seed, "chance")},
                            memory_);
    }
}

void ImageSweep::begin_search(const Optimizer& optimizer, Attack::Rules rules) {
    const Perturbation& perturbation = *trials_.back().perturbation;
    attack_.emplace(perturbation, sweep_->periodic_axes(perturbation, sizes_), optimizer, rules, memory_);
}

void ImageSweep::end_step() {
    Finding& finding = trials_.back().finding;
    const Finding& found = attack_->finding();
    const std::vector<double>& margins = attack_->margins();
    const auto count = [&](auto test) { return static_cast<int>(std::ranges::count_if(margins, test)); };
    const bool broke = found.verdict == Verdict::broken;
    switch (step_) {
    case Step::search: finding = found; break;
    case Step::audit:
        finding.audit = {static_cast<int>(margins.size()), count([&](double each) { return each < finding.bound; }),
                         broke};
        break;
    case Step::recheck: finding.recheck = {found.queries, broke}; break;
    case Step::chance:
        finding.broken_share = count([](double each) { return each <= 0; }) / static_cast<double>(margins.size());
    }
    finding.seconds += std::exchange(seconds_, 0);
    attack_.reset();
    for (Trial& trial : std::span(trials_).last(sweep_->nested() ? trials_.size() : 1)) learn_from_memory(trial);
}

void ImageSweep::learn_from_memory(Trial& trial) const {
    Finding& finding = trial.finding;
    for (const auto& [theta, judgement] : memory_.used) {
        if (!inside(trial.perturbation->box(), theta)) continue;
        if (std::isnan(finding.margin) || judgement.margin < finding.margin) set_worst_case(finding, theta, judgement);
        if (judgement.rejected) continue;
        finding.lowest = std::fmin(finding.lowest, judgement.value);
        finding.highest = std::fmax(finding.highest, judgement.value);
    }
    if (finding.margin <= 0) finding.verdict = Verdict::broken;
    // A check, or the search of another box, may have seen below the estimate.
    if (!std::isnan(finding.bound)) finding.bound = std::min(finding.bound, finding.margin);
}

std::optional<ImageSweep::Trial> ImageSweep::next_trial() const {
    const std::size_t strength_index = trials_.size();
    if (strength_index < sweep_->strengths().size())
        return Trial{sweep_->strengths()[strength_index].number(), &sweep_->listed(strength_index)};
    if (wrong_ || !options_->critical || sweep_->strengths().front().is_null()) return std::nullopt;
    return next_critical_trial();
}

std::optional<ImageSweep::Trial> ImageSweep::next_critical_trial() const {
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

bool ImageSweep::broken() const {
    return std::ranges::any_of(trials_, [](const Trial& trial) { return trial.finding.verdict == Verdict::broken; });
}

Bracket ImageSweep::bracket() const {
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

} // namespace fovea::pipeline
