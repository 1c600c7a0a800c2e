#include "tasks/clinic/strata.hpp"

#include "numerics/metrics/paired.hpp"
#include "numerics/metrics/wording.hpp"

#include <boost/math/distributions/hypergeometric.hpp>

#include <algorithm>
#include <charconv>
#include <span>

namespace fovea::clinic {
namespace {

/// "<50" comes before "50-65", and that before ">=65" and "unknown".
auto order_of(const Stratum& stratum) {
    const std::string& value = stratum.value;
    double number = std::numeric_limits<double>::infinity();
    const std::size_t start = value.find_first_of("-0123456789");
    if (start != std::string::npos && start == value.find_first_not_of("<>="))
        std::from_chars(value.data() + start, value.data() + value.size(), number);
    return std::tuple(stratum.column, std::isnan(number) ? 0 : number, !value.starts_with('<'), value);
}

struct Count {
    double hits = 0;
    double size = 0;

    double share() const { return hits / size; }
};

Count count_in(const Stratum& stratum, const Outcomes& outcomes) {
    Count count;
    for (const std::size_t image : stratum.images) {
        count.hits += outcomes.hits[image].value_or(false) ? 1 : 0;
        count.size += outcomes.hits[image] ? 1 : 0;
    }
    return count;
}

/// How many times more the gap varies from patient to patient than it would if each image stood alone; at least 1.
double design_effect(std::span<const Stratum> column, const Stratum& worst, const Outcomes& outcomes,
                     const std::vector<int>& patients, const Count& all) {
    if (patients.empty()) return 1;
    const double inside = count_in(worst, outcomes).size / all.size;
    std::map<int, double> sums;
    double alone = 0;
    for (const Stratum& stratum : column)
        for (const std::size_t image : stratum.images) {
            if (!outcomes.hits[image]) continue;
            const double term =
                ((*outcomes.hits[image] ? 1 : 0) - all.share()) * ((&stratum == &worst ? 1 : 0) - inside);
            sums[patients[image]] += term;
            alone += term * term;
        }
    double together = 0;
    for (const auto& [patient, sum] : sums) together += sum * sum;
    return together > alone ? together / alone : 1;
}

/// The chance of so few hits in `own`, with every count divided by `effect`.
double fisher(const Count& own, const Count& others, double effect) {
    const auto whole = [&](double count) { return static_cast<unsigned>(std::lround(count / effect)); };
    const unsigned size = whole(own.hits) + whole(own.size - own.hits);
    const unsigned total = size + whole(others.hits) + whole(others.size - others.hits);
    if (size == 0 || size == total) return 1;
    return cdf(boost::math::hypergeometric(whole(own.hits) + whole(others.hits), size, total), whole(own.hits));
}

std::optional<Gap> gap_in(std::span<const Stratum> column, const Outcomes& outcomes, const std::vector<int>& patients) {
    const Stratum* worst = nullptr;
    Count own;
    Count all;
    int compared = 0;
    for (const Stratum& stratum : column) {
        const Count count = count_in(stratum, outcomes);
        if (count.size == 0) continue;
        ++compared;
        all = {all.hits + count.hits, all.size + count.size};
        if (worst != nullptr && std::pair(count.share(), -count.size) >= std::pair(own.share(), -own.size)) continue;
        worst = &stratum;
        own = count;
    }
    if (compared < 2) return std::nullopt;
    const Count others{all.hits - own.hits, all.size - own.size};
    const double p = compared * fisher(own, others, design_effect(column, *worst, outcomes, patients, all));
    return Gap{worst->column, outcomes.figure, worst->value, own.share(), others.share(), std::min(p, 1.0)};
}

} // namespace

std::vector<Stratum> strata_of(const std::vector<Item>& items) {
    std::map<std::pair<std::string, std::string>, std::vector<std::size_t>> images;
    for (std::size_t i = 0; i < items.size(); ++i)
        for (const auto& entry : items[i].strata) images[entry].push_back(i);
    std::vector<Stratum> strata;
    strata.reserve(images.size());
    for (auto& [name, own] : images) strata.push_back({name.first, name.second, std::move(own)});
    std::ranges::sort(strata, {}, order_of);
    return strata;
}

Value by_stratum(const std::vector<Stratum>& strata, const std::function<Value(const Stratum&)>& measure) {
    std::map<std::string, Value> columns;
    for (const Stratum& stratum : strata) columns[stratum.column].append(stratum.value, measure(stratum));
    return columns.empty() ? Value() : Value(columns);
}

std::vector<Gap> worst_strata(const std::vector<Stratum>& strata, const std::vector<int>& patients,
                              const std::vector<Outcomes>& figures) {
    std::vector<Gap> gaps;
    for (auto next = strata.begin(); next != strata.end();) {
        const std::span column(std::ranges::equal_range(strata, next->column, {}, &Stratum::column));
        for (const Outcomes& outcomes : figures)
            if (const std::optional<Gap> gap = gap_in(column, outcomes, patients)) gaps.push_back(*gap);
        next += std::ssize(column);
    }
    std::vector<double> p(gaps.size());
    std::ranges::transform(gaps, p.begin(), &Gap::p);
    p = metrics::holm(p);
    for (std::size_t i = 0; i < p.size(); ++i) gaps[i].p_holm = p[i];
    return gaps;
}

Value to_value(const std::vector<Gap>& gaps) {
    std::map<std::string, Value> columns;
    for (const Gap& gap : gaps)
        columns[gap.column].append(gap.figure, Value::table({{"stratum", gap.stratum},
                                                             {"value", gap.value},
                                                             {"others", gap.others},
                                                             {"gap", gap.others - gap.value},
                                                             {"p", gap.p},
                                                             {"p_holm", gap.p_holm}}));
    return columns.empty() ? Value() : Value(columns);
}

std::string clearest_gap(const std::vector<Gap>& gaps) {
    // Accuracy also differs where only the share of disease does, so it speaks last.
    const Gap& gap = *std::ranges::min_element(gaps, {}, [](const Gap& each) {
        return std::tuple(each.figure.ends_with("accuracy"), each.p, each.value - each.others);
    });
    if (gap.value == gap.others) return "No stratum does worse than another.";
    return fmt::format("The clearest gap between strata is in {}: {} where {} is {}, and {} elsewhere. That {}.",
                       metrics::key_in_words(gap.figure), metrics::percent(gap.value), gap.column, gap.stratum,
                       metrics::percent(gap.others), metrics::chance_in_words(gap.p_holm));
}

} // namespace fovea::clinic
