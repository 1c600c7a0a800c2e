#include "tasks/search/attack.hpp"

#include "tasks/search/effects.hpp"

#include <fovea/random.hpp>

#include <algorithm>
#include <charconv>

namespace fovea::pipeline {
namespace {

/// Whether the margins lie on a plateau, as those of a one-hot, saturated or coarsely quantised model do. A plateau
/// says nothing of how near its edge is. Ties further down are harmless: an idle parameter makes them too.
bool on_plateau(std::span<const double> margins) {
    constexpr std::ptrdiff_t fewest_ties = 6;
    const std::ptrdiff_t ties = std::ranges::count(margins, std::ranges::max(margins));
    return ties >= fewest_ties && 3 * ties >= std::ssize(margins);
}

} // namespace

void set_worst_case(Finding& finding, const Theta& theta, const Outcome& outcome) {
    finding.margin = outcome.margin;
    finding.answer = outcome.answer;
    finding.rejected = outcome.rejected;
    finding.value = outcome.value;
    finding.theta = theta;
}

Theta rounded_theta(const Box& box, std::span<const double> point) {
    Theta theta = theta_at(box, point);
    for (std::size_t i = 0; i < theta.size(); ++i) {
        if (std::abs(theta[i]) < 1e-12 * (box[i].high - box[i].low)) theta[i] = 0;
        std::array<char, 32> digits{};
        const char* end = std::to_chars(digits.begin(), digits.end(), theta[i], std::chars_format::general, 7).ptr;
        std::from_chars(digits.data(), end, theta[i]);
        theta[i] = std::clamp(theta[i], box[i].low, box[i].high);
    }
    return theta;
}

Attack::Attack(const Perturbation& perturbation, std::span<const PeriodicAxis> periodic, const Optimizer& optimizer,
               Rules rules, Memory& memory)
    : perturbation_(&perturbation), rules_(rules), memory_(&memory), max_queries_(optimizer.max_queries()),
      periodic_(periodic) {
    const std::size_t free = dimensions(perturbation.box());
    if (free > 0) search_ = optimizer.begin(free, rules.seed, rules.stop_at_bound ? 0 : undefined);
    if (search_ && rules.clean_error && optimizer.tolerant()) exploration_.emplace(*rules.clean_error);
    begin_round(search_ ? search_->ask() : std::vector<std::vector<double>>(1));
    if (round_.empty()) throw Error(optimizer.title() + " asked for no point at all");
}

Attack::Attack(const Perturbation& perturbation, int samples, Rules rules, Memory& memory)
    : perturbation_(&perturbation), rules_(rules), memory_(&memory) {
    Random random(rules.seed);
    std::vector points(samples, std::vector<double>(dimensions(perturbation.box())));
    for (std::vector<double>& point : points) std::ranges::generate(point, [&] { return random.uniform(); });
    begin_round(points);
}

void Attack::begin_round(const std::vector<std::vector<double>>& points) {
    round_.clear();
    next_ = 0;
    if (exploration_) exploration_->begin_round();
    for (const std::vector<double>& point : points) {
        round_.push_back(rounded_theta(perturbation_->box(), point));
        if (search_) points_.insert(points_.end(), point.begin(), point.end());
    }
}

std::vector<Request> Attack::wanted(std::size_t count) const {
    if (done_) return {};
    if (const Exploration::Estimate* estimate = doubtful()) return {{estimate->theta}};
    std::vector<Request> missing;
    for (std::size_t i = next_; i < round_.size() && missing.size() < count; ++i) {
        const Request request{round_[i], exploration_.has_value()};
        const bool ready =
            request.coarse ? memory_->estimates.contains(request.theta) : memory_->ahead.contains(request.theta);
        if (!ready && !memory_->used.contains(request.theta) && std::ranges::count(missing, request) == 0)
            missing.push_back(request);
    }
    return missing;
}

void Attack::advance() {
    while (!done_) {
        if (finding_.margin <= 0 && rules_.stop_at_break) {
            finding_.bound = undefined;
            conclude();
        } else if (const Exploration::Estimate* estimate = doubtful()) {
            if (!confirm(*estimate)) return;
        } else if (next_ == round_.size()) end_round();
        else if (finding_.queries >= max_queries_) conclude();
        else if (!take_next()) return;
    }
}

bool Attack::take_next() {
    const Theta& theta = round_[next_];
    const bool is_new = !memory_->used.contains(theta);
    if (exploration_ && is_new) {
        const auto estimate = memory_->estimates.find(theta);
        if (estimate == memory_->estimates.end()) return false;
        if (explored_.insert(theta).second) {
            exploration_->add({theta, margins_.size()}, estimate->second);
            ++finding_.queries;
        }
        margins_.push_back(estimate->second);
    } else {
        const std::optional<double> margin = use(theta);
        if (!margin) return false;
        if (is_new) ++finding_.queries;
        margins_.push_back(*margin);
    }
    ++next_;
    return true;
}

bool Attack::confirm(const Exploration::Estimate& estimate) {
    const std::optional<double> margin = use(estimate.theta);
    if (!margin) return false;
    margins_[estimate.place] = *margin;
    exploration_->confirm(*margin);
    return true;
}

std::optional<double> Attack::use(const Theta& theta) {
    memory_->used.insert(memory_->ahead.extract(theta));
    const auto judged = memory_->used.find(theta);
    if (judged == memory_->used.end()) return std::nullopt;
    const Outcome& outcome = judged->second;
    if (std::isnan(finding_.margin) || outcome.margin < finding_.margin) set_worst_case(finding_, theta, outcome);
    return outcome.margin;
}

const Exploration::Estimate* Attack::doubtful() const {
    if (!exploration_) return nullptr;
    return exploration_->doubtful(next_ == round_.size() || finding_.queries >= max_queries_);
}

double Attack::widened(double bound) const {
    if (!exploration_) return bound;
    const double least = std::ranges::min(margins_);
    return exploration_->widened(std::min(bound, least), least);
}

void Attack::end_round() {
    if (!search_) {
        // A box of one point has been seen whole.
        if (perturbation_->smooth() && dimensions(perturbation_->box()) == 0) finding_.bound = finding_.margin;
        conclude();
        return;
    }
    if (scanning_) scan_->tell(std::span(margins_).last(round_.size()));
    else tell_optimizer();
    scanning_ = continue_scan();
    finding_.bound = scanning_ ? undefined : optimizer_bound_;
    if (scanning_) return;
    if (scan_ && scan_->bound() < finding_.bound) finding_.bound = scan_->bound();
    finding_.bound = widened(finding_.bound);
    if (exploration_) exploration_->weigh(finding_.bound, finding_.margin);
    const bool drowned = exploration_ && exploration_->drowned();
    const bool bounded = rules_.stop_at_bound && widened(optimizer_bound_) > 0;
    const bool settled = drowned || bounded || finding_.queries >= rules_.patience;
    if (!settled) begin_round(search_->ask());
    if (settled || round_.empty()) conclude();
}

void Attack::tell_optimizer() {
    search_->tell(std::span(margins_).last(round_.size()));
    const double bound = perturbation_->smooth() ? search_->bound() : undefined;
    // It stays flat: the search soon leaves the plateau for any slope that it has found.
    finding_.flat = finding_.flat || (!std::isnan(bound) && on_plateau(margins_));
    optimizer_bound_ = finding_.flat ? undefined : bound;
}

bool Attack::continue_scan() {
    if (!scan_ && !periodic_.empty() && widened(optimizer_bound_) > 0) {
        const auto axes = static_cast<std::ptrdiff_t>(dimensions(perturbation_->box()));
        const auto lowest = points_.begin() + axes * (std::ranges::min_element(margins_) - margins_.begin());
        scan_.emplace(periodic_, std::vector(lowest, lowest + axes));
    }
    if (!scan_) return false;
    begin_round(scan_->ask());
    return !round_.empty();
}

void Attack::conclude() {
    done_ = true;
    if (finding_.margin <= 0) finding_.verdict = Verdict::broken;
    else if (finding_.bound > 0) finding_.verdict = Verdict::robust;
    if (!search_) return;

    const Box& box = perturbation_->box();
    const std::vector<double> effects =
        axis_effects(std::span(points_).first(margins_.size() * dimensions(box)), margins_);
    for (std::size_t i = 0, axis = 0; i < box.size() && !effects.empty(); ++i)
        finding_.effects.push_back(box[i].fixed() ? 0 : effects[axis++]);
}

} // namespace fovea::pipeline
