#include "tasks/decision/criterion.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace fovea::decision {
namespace {

/// The true answer holds by its lead over the strongest other.
struct SameAnswer : Criterion {
    Judgement judge(const Rule& rule, Outputs outputs, const Reference& reference) const override {
        Numbers all = rule.evidence(outputs);
        const double own = std::exchange(all.at(reference.answer), -std::numeric_limits<double>::infinity());
        const auto rival = std::ranges::max_element(all);
        return {own - *rival, own > *rival ? reference.answer : static_cast<int>(rival - all.begin())};
    }
};

/// The mean Dice of the structures stays above a limit. That alone gives the margin its sign. Dice is flat until a
/// pixel changes sides, so what is left of it is multiplied by its soft form, which shows a search the way down.
struct MinDice : Criterion {
    explicit MinDice(double least) : limit(least) {}

    Judgement judge(const Rule& rule, Outputs outputs, const Reference& reference) const override {
        constexpr double least_soft = 1e-9;
        const imaging::Mask mask = rule.form->mask(outputs);
        const auto count = static_cast<double>(mask.structures());
        imaging::Dice sum{0, 0};
        for (std::size_t k = 0; k < mask.structures(); ++k) {
            const imaging::Dice own = imaging::dice_of(mask.plane(k), reference.mask.plane(k));
            sum = {sum.hard + own.hard, sum.soft + own.soft};
        }
        const double dice = sum.hard / count;
        if (dice > limit) return {(dice - limit) * std::max(sum.soft / count, least_soft), 0, dice};
        return {dice - limit, 1, dice};
    }

    std::optional<Quantity> quantity() const override { return Quantity{"dice", limit}; }
    std::string in_words() const override {
        return std::isnan(limit) ? "" : fmt::format("; it holds while its Dice stays above {}", limit);
    }

    double limit;
};

struct MaxChange : Criterion {
    explicit MaxChange(double most) : limit(most) {}

    Judgement judge(const Rule& rule, Outputs outputs, const Reference& reference) const override {
        const double score = rule.form->score(outputs);
        const double margin = limit - std::abs(score - reference.score);
        return {margin, margin > 0 ? 0 : 1, score};
    }

    std::optional<Quantity> quantity() const override { return Quantity{"score", limit}; }
    std::string in_words() const override { return fmt::format("; it holds while it changes by less than {}", limit); }

    double limit;
};

} // namespace

std::shared_ptr<const Criterion> criterion_of(const Options& options, const Form& form) {
    if (!form.structures.empty()) return std::make_shared<MinDice>(options.min_dice.value_or(undefined));
    if (options.max_change) return std::make_shared<MaxChange>(*options.max_change);
    return std::make_shared<SameAnswer>();
}

} // namespace fovea::decision
