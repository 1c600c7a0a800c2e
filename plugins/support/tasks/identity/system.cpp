#include "tasks/identity/system.hpp"

#include "io/hash.hpp"
#include "io/json.hpp"
#include "io/text.hpp"
#include "io/weights_hash.hpp"
#include "tasks/pipeline/predictor.hpp"
#include "tasks/pipeline/records/image_records.hpp"
#include "tasks/stored/records.hpp"

#include <fmt/ranges.h>

#include <cmath>

namespace fovea::pipeline {
namespace {

constexpr std::array<std::pair<const char*, Value System::*>, 5> system_parts{
    {{"weights", &System::weights},
     {"preprocessing", &System::preprocessing},
     {"decision", &System::decision},
     {"calibrator", &System::calibrator},
     {"quality check", &System::quality}}};

/// With sorted keys, and 1 written as 1.0.
Value canonical(const Value& value) {
    if (value.is_number()) return value.number() + 0.0;
    if (value.is_list()) {
        Value list = Value::list();
        for (const Value& item : value.items()) list.push(canonical(item));
        return list;
    }
    if (!value.is_table()) return value;
    auto entries = value.as<std::map<std::string, Value>>();
    std::erase_if(entries, [](const auto& entry) { return entry.second.is_null(); });
    for (auto& [key, item] : entries) item = canonical(item);
    return entries;
}

/// To five digits, so that 0.00392157 is 1/255.
std::vector<std::string> by_channel(const std::vector<double>& values, double usual) {
    std::vector<std::string> channels(3);
    for (std::size_t i = 0; i < channels.size(); ++i)
        channels[i] = fmt::format("{:.5g}", values.empty() ? usual : values[i % values.size()]);
    return channels;
}

Value preprocessing_of(const ModelInfo& model) {
    const imaging::Fit fit = fit_of(model);
    std::vector<Value> filters = model.filter;
    for (Value& filter : filters) filter.set("name", {}).set("stage", {});
    return Value::table({{"size", Value::list({fit.size.height, fit.size.width})},
                         {"fit", fit.mode},
                         {"crop", fmt::format("{:.5g}", fit.size.height / std::floor(fit.size.height / fit.crop))},
                         {"interpolation", fit.interpolation},
                         {"resizer", fit.resizer},
                         {"mean", by_channel(model.mean, 0)},
                         {"std", by_channel(model.std, 1)},
                         {"filter", canonical(filters)}});
}

std::vector<std::string> in_lower_case(std::vector<std::string> names) {
    for (std::string& name : names) name = files::lower_case(name);
    return names;
}

/// The keys of two parts whose values are known, and differ.
std::vector<std::string> differing_keys(const Value& a, const Value& b) {
    std::vector<std::string> keys;
    for (const std::string& key : a.keys()) {
        if (!a.has(key) || !b.has(key)) continue;
        const bool same = key == "weights" ? files::same_weights(a[key].text(), b[key].text())
                                           : canonical(a[key]) == canonical(b[key]);
        if (!same) keys.push_back(key);
    }
    return keys;
}

} // namespace

std::string hash_of_part(const Value& part) {
    return files::sha256(files::write_json(canonical(part)));
}

std::string System::hash() const {
    files::Hash whole;
    for (const auto& [name, part] : system_parts) whole.add(hash_of_part(this->*part));
    return whole.finish();
}

std::vector<std::string> differences(const System& a, const System& b) {
    std::vector<std::string> found;
    for (const auto& [name, part] : system_parts) {
        if ((a.*part).is_null() || (b.*part).is_null()) continue;
        const std::vector<std::string> keys = differing_keys(a.*part, b.*part);
        const bool one_lacks_it = ((a.*part).size() == 0) != ((b.*part).size() == 0);
        if (one_lacks_it || keys == std::vector<std::string>{name}) found.emplace_back(name);
        else if (!keys.empty()) found.push_back(fmt::format("{} ({})", name, fmt::join(keys, ", ")));
    }
    return found;
}

System system_of(const ModelInfo& model, std::optional<std::size_t> selected) {
    return {model.hash.empty() ? Value() : Value::table({{"weights", model.hash}}), preprocessing_of(model),
            Value::table({{"output", model.output.empty() ? "logits" : model.output},
                          {"problem", model.problem.empty() ? "multi-class" : model.problem},
                          {"classes", in_lower_case(decision::Form(model).classes)},
                          {"select", selected ? std::to_string(*selected) : ""}})};
}

System system_of(const ImageRecords& records, const DecisionOptions& options) {
    return system_of(records, records.decision(options));
}

// `healthy` alone changes no answer, and neither do the names of groups. So a threshold counts as the lead that the
// last class's answer needs, and a group by its first class.
System system_of(const ModelInfo& model, const Decision& decision, const std::optional<Fitted>& fitted,
                 const Value& quality) {
    System system = system_of(model, decision.selected());
    std::vector<std::size_t> groups;
    std::map<int, std::size_t> first_class;
    for (const std::string& name : decision.classes())
        groups.push_back(first_class.try_emplace(*decision.answer_for(name), groups.size()).first->second);
    double threshold = decision.scores() ? 0 : decision.threshold().value_or(0);
    if (threshold != 0 && decision.healthy(*decision.answer_for(decision.classes().back()))) threshold = -threshold;
    if (decision.segments()) threshold = decision.mask_cut();
    system.decision.set("groups", groups).set("threshold", threshold).set("cuts", decision.cuts());

    system.calibrator = Value::table();
    if (fitted)
        system.calibrator =
            Value::table({{"type", fitted->type}, {"fit", fitted->fit}, {"threshold", fitted->threshold}});
    system.quality = quality_part(quality);
    return system;
}

System system_of(const ImageRecords& records, const Decision& decision) {
    return system_of(records.model(), decision, records.calibrator(), records.quality_check());
}

Value quality_part(const Value& record) {
    if (record.is_null()) return Value::table();
    const System check = system_of(record["model"].as<ModelInfo>());
    return Value::table({{"threshold", fmt::format("{:.6g}", stored::quality_threshold(record))},
                         {"gradable", stored::gradable_classes(record)}})
        .update(check.weights)
        .update(check.preprocessing)
        .update(check.decision);
}

} // namespace fovea::pipeline
