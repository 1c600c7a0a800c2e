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
    : run_(run), recorded_(run,
                           [this](const pipeline::ImageRecord& record) {
                               eye_of_image_[record.index] = eyes_.size();
                               eyes_.push_back(record.all.as<SearchedImage>());
                           }),
      decision_(recorded_.decision(options.decision)),
      cases_(recorded_.details()["cases"].as<std::vector<SearchCase>>()), critical_(options.critical),
      chance_(options.chance > 0) {
    run.each(gallery_prefix, [this](const Value& record) {
        recorded_.add_cost(record.as<pipeline::Cost>());
        descriptions_ = record["descriptions"].as<std::vector<Description>>();
        for (PicturedCase pictured : record["exhibits"].as<std::vector<PicturedCase>>()) {
            if (!eye_of_image_.contains(pictured.image)) continue;
            pictured.image = eye_of_image_[pictured.image];
            pictured_cases_.push_back(std::move(pictured));
        }
    });
}

std::string Findings::worst_answer(const Finding& finding) const {
    return finding.rejected ? "ungradable" : answer(finding.answer);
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

bool Findings::labels_are_grouped() const {
    const std::vector<Item>& items = recorded_.items();
    for (std::size_t i = 0; i < eyes_.size(); ++i)
        if (!items[i].label.empty() && !pipeline::same_name(items[i].label, answer(eyes_[i].truth))) return true;
    return false;
}

void Findings::write_images_csv() const {
    const std::vector<Item>& items = recorded_.items();
    const bool grouped = labels_are_grouped();
    const std::vector<std::string> parameters = parameter_names(cases_);
    std::vector<std::string> header{"image",       "label",        "perturbation", "strength",     "optimizer",
                                    "predicted",   "clean_margin", "verdict",      "worst_margin", "worst_prediction",
                                    "lower_bound", "queries"};
    header.insert(header.end(), parameters.begin(), parameters.end());
    if (critical_) header.insert(header.end(), {"critical_low", "critical_high"});
    if (chance_) header.emplace_back("broken_share");
    const std::size_t of_search = header.size();
    if (grouped) header.emplace_back("expected");
    if (recorded_.checked()) header.insert(header.end(), {"gradable", "reason"});
    recorded_.add_origin_columns(header);

    files::CsvWriter csv(header);
    for (std::size_t i = 0; i < eyes_.size(); ++i) {
        const SearchedImage& eye = eyes_[i];
        for (std::size_t c = 0; c < cases_.size(); ++c) {
            const Finding& finding = eye.findings[c];
            std::vector<Value> row{items[i].name,
                                   items[i].label,
                                   cases_[c].perturbation,
                                   cases_[c].strength,
                                   cases_[c].optimizer,
                                   answer(eye.predicted),
                                   eye.margin,
                                   name_of(finding.verdict),
                                   finding.margin,
                                   worst_answer(finding),
                                   finding.bound,
                                   finding.queries};
            for (const std::string& name : parameters) row.push_back(value_of(name, cases_[c].box, finding.theta));
            if (critical_) row.insert(row.end(), {eye.brackets[c].low, eye.brackets[c].high});
            if (chance_) row.emplace_back(finding.broken_share);
            if (grouped) row.emplace_back(answer(eye.truth));
            if (recorded_.checked()) row.insert(row.end(), {1, ""});
            recorded_.add_origin(row, i);
            csv.row(row);
        }
    }
    for (const pipeline::ImageRecord& record : recorded_.left_out()) {
        const Item& item = record.item;
        const auto eye = record.all.as<SearchedImage>();
        for (const SearchCase& each : cases_) {
            std::vector<Value> row{item.name,
                                   item.label,
                                   each.perturbation,
                                   each.strength,
                                   each.optimizer,
                                   answer(eye.predicted),
                                   eye.margin,
                                   "ungradable",
                                   {},
                                   {},
                                   {},
                                   0};
            row.resize(of_search);
            if (grouped) row.emplace_back(answer(eye.truth));
            row.insert(row.end(), {0, record.grading.reason});
            recorded_.add_origin(row, item);
            csv.row(row);
        }
    }
    run_.write("images.csv", csv.text());
}

} // namespace fovea::robustness
