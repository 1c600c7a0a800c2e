// Right answers against the answers at the worst case, averaged over the models of a group, as in Figures 7 to 9 of
// the paper on DIRECT-LSR.
#include "runs/sections.hpp"
#include "tasks/pipeline/names.hpp"

#include <fmt/format.h>

#include <numeric>

namespace fovea::compare {
namespace {

using Rows = std::vector<std::vector<double>>;
using Cells = std::vector<const Cell*>;

/// All of a few; of many, only those that occur.
std::vector<std::string> answers_in(const Cells& cells) {
    std::vector<std::string> names;
    const auto add = [&](const std::string& name) {
        if (!pipeline::find_name(names, name)) names.push_back(name);
    };
    for (const Cell* cell : cells) {
        if (const auto& all = cell->begin()->second.entry->answers; all.size() <= 12) std::ranges::for_each(all, add);
        for (const auto& [key, seen] : *cell) {
            if (!seen.answered()) continue;
            add(seen.name_of(seen.eye->truth));
            add(seen.name_of(seen.answer()));
        }
    }
    return names;
}

Rows counts_of(const Cell& cell, const std::vector<std::string>& answers) {
    Rows counts(answers.size(), std::vector<double>(answers.size()));
    for (const auto& [key, seen] : cell)
        if (seen.answered())
            ++counts[*pipeline::find_name(answers, seen.name_of(seen.eye->truth))]
                    [*pipeline::find_name(answers, seen.name_of(seen.answer()))];
    return counts;
}

/// Each model weighs the same in each row that it has images for. A row that none has is undefined.
Rows mean_shares(const Cells& cells, const std::vector<std::string>& answers) {
    Rows shares(answers.size(), std::vector<double>(answers.size()));
    std::vector<double> models(answers.size());
    for (const Cell* cell : cells) {
        const Rows counts = counts_of(*cell, answers);
        for (std::size_t row = 0; row < counts.size(); ++row) {
            const double total = std::reduce(counts[row].begin(), counts[row].end());
            if (total == 0) continue;
            ++models[row];
            for (std::size_t i = 0; i < counts.size(); ++i) shares[row][i] += counts[row][i] / total;
        }
    }
    for (std::size_t row = 0; row < shares.size(); ++row)
        for (double& share : shares[row]) share = models[row] > 0 ? share / models[row] : undefined;
    return shares;
}

blocks::Matrix matrix_of(const std::string& name, const Cells& cells, const std::vector<std::string>& answers,
                         bool attacked) {
    blocks::Matrix matrix{name, "Label", attacked ? "Answer at the worst case" : "Answer", answers, answers};
    matrix.shares_only = cells.size() > 1;
    matrix.counts = matrix.shares_only ? mean_shares(cells, answers) : counts_of(*cells.front(), answers);
    for (std::vector<double>& row : matrix.counts)
        if (std::isnan(row.front())) std::ranges::fill(row, 0);
    if (matrix.shares_only) matrix.caption = fmt::format("The mean of {} models.", cells.size());
    return matrix;
}

} // namespace

void add_transitions(Summary& summary, const Grid& grid) {
    Value entries = Value::list();
    const auto add = [&](std::size_t data, std::size_t of_case) {
        const ComparedCase& where = grid.cases()[of_case];
        bool headed = false;
        for (const Side& group : grid.groups()) {
            Cells cells;
            for (const std::size_t model : group.models) cells.push_back(&grid.cell(model, data, of_case));
            std::erase_if(cells, [](const Cell* cell) { return cell->empty() || !cell->begin()->second.answered(); });
            if (cells.empty()) continue;
            if (entries.size() == 0) summary.blocks.emplace_back(blocks::Heading{"Where the answers go"});
            if (!std::exchange(headed, true))
                summary.blocks.emplace_back(blocks::Heading{grid.data()[data] + ", " + where.title(), 2});
            const std::vector<std::string> answers = answers_in(cells);
            summary.blocks.emplace_back(matrix_of(group.name, cells, answers, grid.attacked()));
            entries.push(Value::table({{"group", group.name}, {"data", grid.data()[data]}})
                             .update(where.keys())
                             .set("models", cells.size())
                             .set("answers", answers)
                             .set("shares", mean_shares(cells, answers)));
        }
    };
    for (std::size_t data = 0; data < grid.data().size(); ++data)
        for (std::size_t i = grid.attacked() ? 1 : 0; i < grid.cases().size(); ++i) add(data, i);
    summary.figures.set("transitions", entries);
}

} // namespace fovea::compare
