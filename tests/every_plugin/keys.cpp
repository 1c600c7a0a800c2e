// Gives each declared key of each plugin other values, until the results change or the run is refused.
#include "trials.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

using namespace trials;

namespace {

/// The keys that these small runs cannot show, as "KEY" for every plugin or "KIND/NAME KEY" for one.
const std::set<std::string> exempt{
    // They change how long a run takes, and must change no result.
    "arithmetic",
    "batch_size",
    "checkpoint_seconds",
    // No synthetic eye is unreadable, and a mirror image is the same before the fit as after.
    "dataset/phantom on_error",
    "perturbation/flip stage",
    // Training only stores them with the model.
    "model/ganomaly classes",
    "model/ganomaly output",
    "model/lesion-finder classes",
    "model/lesion-finder output",
    "model/patchcore classes",
    "model/patchcore output",
    // They need inputs that only the plugin's own tests make.
    "allow_burnt_in_text",
    "infer_patients",
    "listing_format",
    "explainer/grad-cam relu",
    "explainer/integrated-gradients max_steps",
    "model/adapted device",
    "model/vit positions",
    "optimizer/auto patience",
    "perturbation/onnx moves",
    "task/compare paths_from",
    "task/compare seed",
    "task/review consensus",
};

std::vector<Value> other_numbers(const Value& type, const Value& parameter, const Value& now) {
    const double usual = now.is_number() ? now.number() : 1;
    std::vector<Value> numbers;
    for (double number : {usual / 2, usual + 1, usual * 2, 0.0, 0.9, usual / 100, usual * 16}) {
        number = std::fmin(std::fmax(number, parameter["min"].number()), parameter["max"].number());
        const Value value = type["type"] == "integer" ? Value(std::llround(number)) : Value(number);
        if (value != now && std::ranges::count(numbers, value) == 0) numbers.push_back(value);
    }
    return numbers;
}

/// Values of the declared type, other than `now`. `parameter` has the limits, also for the items of a list.
std::vector<Value> other_values(const Value& type, const Value& parameter, const Value& now) {
    const std::string& form = type["type"].text();
    if (form == "boolean") return {now != true};
    if (form == "number" || form == "integer") return other_numbers(type, parameter, now);
    if (form == "plugin") return {example_of(type["kind"].text()), Value::table({{"type", "other"}})};
    if (form == "range") return other_numbers(type, parameter, now.is_list() ? now.at(1) : now);
    if (form == "table") return {Value::table()};
    if (!type.has("of")) return parameter.has("choices") ? parameter["choices"].items() : std::vector<Value>{"other"};
    std::vector<Value> values;
    for (const Value& item : other_values(type["of"], parameter, now.size() > 0 ? now.at(0) : Value()))
        values.push_back(form == "map" ? Value::table({{"other", item}})
                                       : Value(std::vector(std::max<std::size_t>(now.size(), 1), item)));
    return values;
}

class Walk {
public:
    explicit Walk(const fovea::kernel::Entry& plugin) : title_(plugin.kind + '/' + plugin.name) {
        std::string refusals;
        for (const Trial& trial : trials_of(plugin, scratch_)) {
            const Outcome usual = run(trial.config, scratch_ / "out");
            refusals += usual.refusal + '\n';
            if (usual.refused()) continue;
            // Otherwise anything would pass for a change.
            for (const auto& [file, content] : run(trial.config, scratch_ / "out").results)
                CHECK_MESSAGE(bool(usual.results.at(file) == content), file, " differs between two equal runs");
            trials_.emplace_back(trial, usual);
        }
        CHECK_MESSAGE(!trials_.empty(), "no trial runs; see tests/contract/needed_options.cpp\n", refusals);
    }

    void check(const Value& parameters, const Keys& above = {}) const {
        if (trials_.empty()) return;
        for (const Value& parameter : parameters.items()) {
            Keys keys = above;
            keys.push_back(parameter["name"].text());
            const std::string name = fmt::format("{} {}", title_, fmt::join(keys, "."));
            if (exempt.contains(keys.back()) || exempt.contains(name)) continue;
            if (parameter["type"] == "table") check(parameter["parameters"], keys);
            else CHECK_MESSAGE(has_effect(parameter, keys), name, " changes nothing, and is not refused");
        }
    }

private:
    bool has_effect(const Value& parameter, const Keys& keys) const {
        for (const auto& [trial, usual] : trials_) {
            Keys place = trial.place;
            place.insert(place.end(), keys.begin(), keys.end());
            const Value now = at(Value::table({{"task", usual.task}}), place);
            for (const Value& value : other_values(parameter, parameter, now)) {
                if (value == now) continue;
                const Outcome outcome = run(with(trial.config, place, value), scratch_ / "out");
                if (outcome.refused() || outcome.results != usual.results) return true;
            }
        }
        return false;
    }

    harness::Scratch scratch_;
    std::string title_;
    std::vector<std::pair<Trial, Outcome>> trials_;
};

} // namespace

TEST_CASE("every key of every plugin changes a result or is refused") {
    for (const fovea::kernel::Entry& plugin : built_in_plugins()) {
        SUBCASE(plugin.library.stem().c_str()) {
            Walk(plugin).check(plugin.manifest["parameters"]);
        }
    }
}

TEST_CASE("a perturbation's probability and stage are obeyed or refused wherever it stands") {
    const harness::Scratch scratch;
    const Value fixed = harness::toml("{type = 'illumination', brightness = 0.2, contrast = 1.5}");
    const Value chain = harness::toml("{type = 'chain'}").set("steps", fixed);
    const Value data = harness::toml("{type = 'phantom', count = 8, size = 48}");
    const Value given = Value::table({{"data", data}, {"model", example_of("model")}});
    const auto task = [&](const char* type) { return Value(given).set("type", type); };
    const Value train =
        task("train")
            .set("epochs", 1)
            .set("model", harness::toml("{type = 'resnet', depth = 10, width = 4, stem = 4, size = 32}"));
    // A shift brings in black only after the crop.
    const Value trust =
        Value::table({{"type", "predict"},
                      {"data", wide_data()},
                      {"model", example_of("model").set("fit", "center-crop")},
                      {"perturbation", harness::toml("{type = 'geometric', strength = 0, shift_x = [0, 0.15]}")}});
    const std::vector<Trial> places{{task("perturb").set("perturbation", fixed), {"perturbation"}},
                                    {task("robustness").set("perturbation", fixed), {"perturbation"}},
                                    {trust, {"perturbation"}},
                                    {with(task("predict"), Keys{"model", "filter"}, fixed), {"model", "filter"}},
                                    {Value(train).set("augmentation", example_of("perturbation")), {"augmentation"}},
                                    {Value(train).set("augmentation", chain), {"augmentation", "steps"}}};
    for (const auto& [table, place] : places) {
        const Outcome usual = run(Value::table({{"task", table}}), scratch / "out");
        REQUIRE_MESSAGE(!usual.refused(), usual.refusal);
        for (const Value& key : {harness::toml("{probability = 0.3}"), harness::toml("{stage = 'camera'}")}) {
            const Value changed = with(table, place, Value(at(table, place)).update(key));
            CAPTURE(changed);
            const Outcome outcome = run(Value::table({{"task", changed}}), scratch / "out");
            CHECK(bool(outcome.refusal.find(key.keys().front()) != std::string::npos ||
                       (!outcome.refused() && outcome.results != usual.results)));
        }
    }
}
