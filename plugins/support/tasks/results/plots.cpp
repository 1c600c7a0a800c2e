#include "tasks/results/plots.hpp"

#include "tasks/results/measure.hpp"

#include <numeric>
#include <set>

namespace fovea::results {
namespace {

blocks::Plot dice_distribution(const Rows& rows) {
    std::vector<double> dices = rows.column<double>(&Row::dice);
    std::ranges::sort(dices);
    blocks::Series curve{"", "steps", {0}, {0}};
    for (std::size_t i = 0; i < dices.size(); ++i) {
        curve.x.push_back(dices[i]);
        curve.y.push_back(static_cast<double>(i + 1) / static_cast<double>(dices.size()));
    }
    blocks::Plot plot{"Dice of the photographs",
                      {"Dice", "number", Range{0, 1}},
                      {"Share at or below it", "percent", Range{0, 1}},
                      {curve}};
    if (const double limit = rows.question.quantity->limit; !std::isnan(limit))
        plot.series.push_back({"decision.min_dice", "guide", {limit, limit}, {0, 1}});
    return plot;
}

blocks::Plot bland_altman(const Rows& rows) {
    const auto means = rows.column<double>([](const Row& row) { return (row.of->score + row.of->true_score) / 2; });
    const auto errors = rows.column<double>([](const Row& row) { return row.of->score - row.of->true_score; });
    blocks::Plot plot{.title = "Bland-Altman plot",
                      .x = {"Mean of the score and the label"},
                      .y = {"Score − label"},
                      .series = {{"Photographs", "points", means, errors}},
                      .caption =
                          "The dashed lines are the limits of agreement, which hold about 95% of normal errors."};
    const Value lines = values_of(rows, {"bias", "lower_limit_of_agreement", "upper_limit_of_agreement"});
    const auto [low, high] = std::ranges::minmax(means);
    for (const std::string& key : lines.keys())
        plot.series.push_back({key == "bias" ? "Bias" : "",
                               key == "bias" ? "line" : "guide",
                               {low, high},
                               std::vector(2, lines[key].number())});
    return plot;
}

} // namespace

std::vector<int> shown_answers(const Rows& rows) {
    constexpr int few = 12;
    const auto count = static_cast<int>(rows.question.answers.size());
    std::set<int> shown;
    for (int answer = 0; count <= few && answer < count; ++answer) shown.insert(answer);
    for (const Row& row : rows) shown.insert({row.truth, row.predicted});
    shown.erase(Answer::unknown);
    return {shown.begin(), shown.end()};
}

blocks::Matrix confusion_matrix(const Rows& rows, const std::string& title, bool by_label) {
    const auto label_of = [](const Row& row) { return row.item().label.empty() ? "no label" : row.item().label; };
    const std::vector<int> shown = shown_answers(rows);
    blocks::Matrix matrix{title, "Label", "The model's answer"};
    for (const int answer : shown) matrix.columns.push_back(rows.question.answers[answer]);
    if (!by_label) matrix.rows = matrix.columns;
    else
        for (const auto& [label, own] : rows.by(label_of)) matrix.rows.push_back(label);
    matrix.counts.assign(matrix.rows.size(), std::vector<double>(shown.size()));
    const auto place = [](const auto& sorted, const auto& key) {
        return std::ranges::lower_bound(sorted, key) - sorted.begin();
    };
    for (const Row& row : rows)
        ++matrix.counts[by_label ? place(matrix.rows, label_of(row)) : place(shown, row.truth)]
                       [place(shown, row.predicted)];
    return matrix;
}

Value counts_of(const blocks::Matrix& matrix) {
    Value table = Value::table();
    for (std::size_t row = 0; row < matrix.rows.size(); ++row) {
        Value counts = Value::table();
        for (std::size_t i = 0; i < matrix.columns.size(); ++i)
            counts.append(matrix.columns[i], static_cast<std::int64_t>(matrix.counts[row][i]));
        table.append(matrix.rows[row], counts);
    }
    return table;
}

std::vector<std::vector<double>> shares_of(const blocks::Matrix& matrix) {
    std::vector<std::vector<double>> shares = matrix.counts;
    for (std::vector<double>& row : shares)
        for (const double total = std::reduce(row.begin(), row.end()); double& cell : row) cell /= total;
    return shares;
}

metrics::Ranking ranking_of(const Rows& rows) {
    return {rows.column<double>(&Row::suspicion), rows.column<char>(&Row::diseased)};
}

std::optional<blocks::Plot> roc_curves(const Rows& rows) {
    // More curves than there are safe colours cannot be told apart.
    constexpr std::size_t most = 7;
    blocks::Plot plot{"ROC curves",
                      {"False alarms (1 − specificity)", "percent", Range{0, 1}},
                      {"Sensitivity", "percent", Range{0, 1}},
                      {{"", "guide", {0, 1}, {0, 1}}}};
    const auto add = [&](const std::string& name, const Rows& own) {
        const metrics::Ranking ranking = ranking_of(own);
        if (const double auc = ranking.areas().auc; !std::isnan(auc))
            plot.series.push_back(ranking.roc_curve(fmt::format("{} (AUC {:.2f})", name, auc)));
    };
    if (rows.question.of_disease()) {
        add("any disease", rows);
        const auto labels = rows.by([](const Row& row) { return row.item().label; });
        for (const auto& label : labels)
            if (labels.size() > 2 && labels.size() <= most)
                add(label.first,
                    rows.where([&](const Row& row) { return !row.diseased || row.item().label == label.first; }));
        plot.caption = "Against the healthy eyes, as the threshold moves.";
    } else {
        const std::vector<int> shown = shown_answers(rows);
        for (const int answer : shown)
            if (plot.series.size() <= most) add(rows.question.answers[answer], rows.against(answer));
        plot.caption =
            shown.size() > most ? "Each of the first classes against the rest." : "Each class against the rest.";
    }
    if (plot.series.size() == 1) return std::nullopt;
    if (const Value at = values_of(rows, {"sensitivity", "specificity"}); rows.question.of_disease() && at.size() > 0)
        plot.series.push_back(
            {"the threshold in use", "points", {1 - at["specificity"].number()}, {at["sensitivity"].number()}});
    return plot;
}

metrics::Reliability reliability_of(const Rows& rows) {
    if (rows.question.of_disease())
        return {rows.column<double>(&Row::probability), rows.column<char>(&Row::diseased), rows.patients()};
    const auto likeliest = [](const Row& row) { return std::ranges::max_element(row.of->probabilities); };
    return {
        rows.column<double>([&](const Row& row) { return *likeliest(row); }),
        rows.column<char>([&](const Row& row) { return likeliest(row) - row.of->probabilities.begin() == row.truth; }),
        rows.patients()};
}

std::vector<Value> plots_of(const Rows& rows) {
    constexpr std::size_t most_answers = 50;
    const Question& question = rows.question;
    std::vector<Value> plots;
    if (question.quantity && !rows.empty())
        plots.emplace_back(question.measures("dice") ? dice_distribution(rows) : bland_altman(rows));
    if (question.decides && shown_answers(rows).size() <= most_answers)
        plots.emplace_back(confusion_matrix(rows, "Confusion matrix"));
    if (const auto curves = question.ranks ? roc_curves(rows) : std::nullopt) plots.emplace_back(*curves);
    if (!question.has_probabilities || rows.empty()) return plots;
    plots.emplace_back(question.of_disease()
                           ? reliability_of(rows).diagram("Probability of disease", "Share diseased")
                           : reliability_of(rows).diagram("Probability of the likeliest answer", "Share right"));
    return plots;
}

} // namespace fovea::results
