// Right answers against the answers at the worst case, averaged over the models of a group, as in Figures 7 to 9 of
// the paper on DIRECT-LSR.
#include "runs/sections.hpp"
#include "tasks/pipeline/names.hpp"
#include "tasks/results/plots.hpp"

#include <fmt/format.h>

#include <numeric>

namespace fovea::compare {
namespace {

/// Each model weighs the same in each row that it has images for.
blocks::Matrix summed_shares(const std::vector<blocks::Matrix>& matrices) {
    blocks::Matrix mean = matrices.front();
    for (const blocks::Matrix& matrix : matrices)
        for (const std::string& name : matrix.rows)
            if (!pipeline::find_name(mean.rows, name)) mean.rows.push_back(name);
    mean.columns = mean.rows;
    mean.counts.assign(mean.rows.size(), std::vector<double>(mean.rows.size()));
    const auto place = [&](const std::string& name) { return *pipeline::find_name(mean.rows, name); };
    for (const blocks::Matrix& matrix : matrices)
        for (std::size_t row = 0; const std::vector<double>& shares : results::shares_of(matrix)) {
            std::vector<double>& sums = mean.counts[place(matrix.rows[row++])];
            for (std::size_t i = 0; i < shares.size() && !std::isnan(shares[i]); ++i)
                sums[place(matrix.columns[i])] += shares[i];
        }
    mean.shares_only = true;
    mean.caption = fmt::format("The mean of {} models.", matrices.size());
    return mean;
}

/// One for each of the group's models that gave answers there.
std::vector<blocks::Matrix> matrices_of(const Comparison& comparison, const Side& group, std::size_t data,
                                        std::size_t of_case) {
    std::vector<blocks::Matrix> matrices;
    for (const std::size_t model : group.models)
        if (const results::Rows rows = rows_of(comparison.cell(model, data, of_case));
            !rows.empty() && rows.question.decides && !rows.question.quantity)
            matrices.push_back(confusion_matrix(rows.at(results::Stage::attacked), group.name));
    return matrices;
}

} // namespace

void add_transitions(Summary& summary, const Comparison& comparison) {
    Value entries = Value::list();
    const auto add = [&](std::size_t data, std::size_t of_case) {
        const ComparedCase& where = comparison.cases()[of_case];
        bool headed = false;
        for (const Side& group : comparison.groups()) {
            const std::vector<blocks::Matrix> matrices = matrices_of(comparison, group, data, of_case);
            if (matrices.empty()) continue;
            if (entries.size() == 0) summary.blocks.emplace_back(blocks::Heading{"Where the answers go"});
            if (!std::exchange(headed, true))
                summary.blocks.emplace_back(blocks::Heading{comparison.data()[data] + ", " + where.title(), 2});
            blocks::Matrix matrix = matrices.size() > 1 ? summed_shares(matrices) : matrices.front();
            if (comparison.attacked()) matrix.column_label = "Answer at the worst case";
            summary.blocks.emplace_back(matrix);
            entries.push(Value::table({{"group", group.name}, {"data", comparison.data()[data]}})
                             .update(where.keys())
                             .set("models", matrices.size())
                             .set("answers", matrix.rows)
                             .set("shares", results::shares_of(matrix)));
        }
    };
    for (std::size_t data = 0; data < comparison.data().size(); ++data)
        for (std::size_t i = comparison.attacked() ? 1 : 0; i < comparison.cases().size(); ++i) add(data, i);
    summary.figures.set("transitions", entries);
}

} // namespace fovea::compare
