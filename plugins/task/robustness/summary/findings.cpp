#include "summary/findings.hpp"

#include "tasks/pipeline/names.hpp"

namespace fovea::robustness {
namespace {

std::vector<std::string> parameter_names(const std::vector<SearchCase>& cases) {
    std::vector<std::string> names;
    for (const SearchCase& each : cases)
        for (const Parameter& parameter : each.box)
            if (std::ranges::find(names, parameter.name) == names.end()) names.push_back(parameter.name);
    return names;
}

Value value_of(const std::string& name, const Box& box, const Theta& theta) {
    const auto place = static_cast<std::size_t>(std::ranges::find(box, name, &Parameter::name) - box.begin());
    return place < theta.size() ? Value(theta[place]) : Value();
}

} // namespace

Findings::Findings(Run run, const Options& options)
    : answers_(run, options.decision, pipeline::Labels::known), rows_(answers_.answered()),
      cases_(recorded().details()["cases"].as<std::vector<SearchCase>>()), critical_(options.critical),
      chance_(options.chance > 0) {
    run.each(gallery_prefix, [this](const Value& record) {
        answers_.recorded.add_cost(record.as<pipeline::Cost>());
        descriptions_ = record["descriptions"].as<std::vector<Description>>();
        for (PicturedCase pictured : record["exhibits"].as<std::vector<PicturedCase>>()) {
            const auto index_of = [](const results::Row& row) { return row.of->index; };
            const auto found = std::ranges::equal_range(rows_, pictured.image, {}, index_of);
            if (found.empty()) continue;
            pictured.image = found.begin() - rows_.begin();
            pictured_cases_.push_back(std::move(pictured));
        }
    });
}

std::string Findings::worst_answer(const Finding& finding) const {
    return finding.rejected ? "ungradable" : answer(finding.answer);
}

std::string Findings::at_worst(const Finding& finding) const {
    return finding.rejected ? "ungradable" : rows_.question.in_words(finding.answer, finding.value);
}

bool Findings::several_optimizers() const {
    return cases_.front().optimizer != cases_.back().optimizer;
}

std::string Findings::title(std::size_t case_index) const {
    const SearchCase& each = cases_[case_index];
    return each.title() + (several_optimizers() ? ", " + each.optimizer : "");
}

Description Findings::description(std::size_t case_index) const {
    if (!descriptions_.empty()) return descriptions_.at(case_index);
    return {changed_by(cases_[case_index].perturbation, cases_[case_index].strength)};
}

std::vector<std::vector<std::size_t>> Findings::series() const {
    std::vector<std::vector<std::size_t>> all;
    for (std::size_t i = 0; i < cases_.size(); ++i) {
        const auto same = std::ranges::find_if(all, [&](const std::vector<std::size_t>& series) {
            return cases_[series.front()].sweep == cases_[i].sweep &&
                   cases_[series.front()].optimizer == cases_[i].optimizer;
        });
        (same == all.end() ? all.emplace_back() : *same).push_back(i);
    }
    return all;
}

void Findings::write_images_csv() const {
    const auto& quantity = rows_.question.quantity;
    const bool grouped = !quantity && rows_.count([&](const results::Row& row) {
        return !row.item().label.empty() && !pipeline::same_name(row.item().label, answer(row.truth));
    }) > 0;
    const std::vector<std::string> parameters = parameter_names(cases_);
    std::vector<std::string> header{"image",       "label",        "perturbation", "strength",     "optimizer",
                                    "predicted",   "clean_margin", "verdict",      "worst_margin", "worst_prediction",
                                    "lower_bound", "queries"};
    if (quantity)
        header.insert(header.end(),
                      {quantity->key, "worst_" + quantity->key, "lowest_" + quantity->key, "highest_" + quantity->key});
    header.insert(header.end(), parameters.begin(), parameters.end());
    if (critical_) header.insert(header.end(), {"critical_low", "critical_high"});
    if (chance_) header.emplace_back("broken_share");
    const std::size_t of_search = header.size();
    if (grouped) header.emplace_back("expected");
    if (recorded().checked()) header.insert(header.end(), {"gradable", "reason"});
    recorded().add_origin_columns(header);

    files::CsvWriter csv(header);
    const auto searched_cells = [&](const Answer& eye, std::size_t c) {
        const Finding& finding = eye.findings[c];
        std::vector<Value> cells{name_of(finding.verdict), finding.margin, worst_answer(finding), finding.bound,
                                 finding.queries};
        if (quantity) cells.insert(cells.end(), {eye.value(), finding.value, finding.lowest, finding.highest});
        for (const std::string& name : parameters) cells.push_back(value_of(name, cases_[c].box, finding.theta));
        if (critical_) cells.insert(cells.end(), {eye.brackets[c].low, eye.brackets[c].high});
        if (chance_) cells.emplace_back(finding.broken_share);
        return cells;
    };
    const auto add_row = [&](const Answer& eye, std::size_t c) {
        const bool searched = eye.status == results::Status::answered;
        std::vector<Value> row{eye.item.name,      eye.item.label,      cases_[c].perturbation,
                               cases_[c].strength, cases_[c].optimizer, answer(eye.predicted),
                               eye.margin};
        std::ranges::copy(searched ? searched_cells(eye, c) : std::vector<Value>{"ungradable", {}, {}, {}, 0},
                          std::back_inserter(row));
        row.resize(of_search);
        if (grouped) row.emplace_back(answer(eye.truth));
        if (recorded().checked()) row.insert(row.end(), {static_cast<int>(searched), searched ? Value() : eye.reason});
        recorded().add_origin(row, eye.item);
        csv.row(row);
    };
    for (const results::Status status : {results::Status::answered, results::Status::rejected})
        for (const results::Row& row : answers_.rows().with(status))
            for (std::size_t c = 0; c < cases_.size(); ++c) add_row(*row.of, c);
    answers_.run().write("images.csv", csv.text());
}

} // namespace fovea::robustness
