#include "tasks/results/strata.hpp"

#include "numerics/metrics/paired.hpp"
#include "numerics/metrics/wording.hpp"

#include <boost/math/distributions/hypergeometric.hpp>

#include <charconv>
#include <set>

namespace fovea::results {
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

/// The rows of one stratum that count towards a share.
struct Hits {
    std::string stratum = {};
    std::vector<std::pair<int, bool>> of_patients = {};
    double hits = 0;

    double size() const { return static_cast<double>(of_patients.size()); }
};

/// How many times more the gap varies from patient to patient than it would if each image stood alone; at least 1.
double design_effect(const std::vector<Hits>& column, const Hits& worst, double hits, double size) {
    std::map<int, double> sums;
    double alone = 0;
    for (const Hits& stratum : column)
        for (const auto& [patient, hit] : stratum.of_patients) {
            const double term = ((hit ? 1 : 0) - hits / size) * ((&stratum == &worst ? 1 : 0) - worst.size() / size);
            sums[patient] += term;
            alone += term * term;
        }
    double together = 0;
    for (const auto& [patient, sum] : sums) together += sum * sum;
    return together > alone * (1 + 1e-9) ? together / alone : 1;
}

/// The chance of so few hits in `own` beside those of the others, with every count divided by `effect`.
double fisher(const Hits& own, double other_hits, double others, double effect) {
    const auto whole = [&](double count) { return static_cast<unsigned>(std::lround(count / effect)); };
    const unsigned size = whole(own.hits) + whole(own.size() - own.hits);
    const unsigned total = size + whole(other_hits) + whole(others - other_hits);
    if (size == 0 || size == total) return 1;
    return cdf(boost::math::hypergeometric(whole(own.hits) + whole(other_hits), size, total), whole(own.hits));
}

/// Null unless two strata have the figure.
Value gap_in(std::span<const Stratum> strata, const NamedFigure& named) {
    std::vector<Hits> column;
    double hits = 0;
    double size = 0;
    for (const Stratum& stratum : strata) {
        Hits own{stratum.value};
        for (const Row& row : stratum.rows.at(named.stage.value_or(Stage::attacked)))
            if (const std::optional<bool> hit = named.figure->hit(row))
                own.hits += own.of_patients.emplace_back(row.patient, *hit).second ? 1 : 0;
        hits += own.hits;
        size += own.size();
        if (own.size() > 0) column.push_back(std::move(own));
    }
    if (column.size() < 2) return {};
    const Hits& worst = *std::ranges::min_element(
        column, {}, [](const Hits& each) { return std::pair(each.hits / each.size(), -each.size()); });
    const double value = worst.hits / worst.size();
    const double others = (hits - worst.hits) / (size - worst.size());
    const double p = fisher(worst, hits - worst.hits, size - worst.size(), design_effect(column, worst, hits, size));
    return Value::table({{"stratum", worst.stratum},
                         {"value", value},
                         {"others", others},
                         {"gap", others - value},
                         {"p", std::min(static_cast<double>(column.size()) * p, 1.0)}});
}

} // namespace

std::vector<Stratum> strata_of(const Rows& rows) {
    std::map<std::pair<std::string, std::string>, std::vector<Row>> parts;
    for (const Row& row : rows)
        for (const auto& entry : row.item().strata) parts[entry].push_back(row);
    std::vector<Stratum> strata;
    strata.reserve(parts.size());
    for (auto& [name, own] : parts) strata.push_back({name.first, name.second, {rows.question, std::move(own)}});
    std::ranges::sort(strata, {}, order_of);
    return strata;
}

Value worst_strata(const Rows& rows, const Keys& shares) {
    const std::vector<Stratum> strata = strata_of(rows);
    std::vector<std::tuple<std::string, std::string, Value>> gaps;
    std::vector<double> p;
    for (auto next = strata.begin(); next != strata.end();) {
        const std::span column(std::ranges::equal_range(strata, next->column, {}, &Stratum::column));
        for (const std::string& key : shares) {
            const NamedFigure named(key);
            const Value gap = named.figure->applies(rows) ? gap_in(column, named) : Value();
            if (gap.is_null()) continue;
            gaps.emplace_back(next->column, key, gap);
            p.push_back(gap["p"].number());
        }
        next += std::ssize(column);
    }
    p = metrics::holm(p);
    std::map<std::string, Value> columns;
    for (std::size_t i = 0; auto& [column, key, gap] : gaps) columns[column].append(key, gap.set("p_holm", p[i++]));
    return columns.empty() ? Value() : Value(columns);
}

std::string clearest_gap(const Value& worst_strata) {
    std::set<std::tuple<bool, double, double, std::string, std::string>> ranked;
    for (const std::string& column : worst_strata.keys())
        for (const std::string& key : worst_strata[column].keys()) {
            const Value& gap = worst_strata[column][key];
            // Accuracy also differs where only the share of disease does, so it speaks last.
            ranked.emplace(key.ends_with("accuracy"), gap["p"].number(), -gap["gap"].number(), column, key);
        }
    const auto& [of_accuracy, p, lead, column, key] = *ranked.begin();
    const Value& gap = worst_strata[column][key];
    if (lead == 0) return "No stratum does worse than another.";
    return fmt::format("The clearest gap between strata is in {}: {} where {} is {}, and {} elsewhere. That {}.",
                       NamedFigure(key).words(), metrics::percent(gap["value"].number()), column, gap["stratum"].text(),
                       metrics::percent(gap["others"].number()), metrics::chance_in_words(gap["p_holm"].number()));
}

} // namespace fovea::results
