#include "trials.hpp"

#include "kernel/core/config/overrides.hpp"
#include "kernel/core/io/json.hpp"
#include "kernel/core/run/experiment.hpp"
#include "kernel/tools/console.hpp"
#include "tests/contract/needed_options.hpp"
#include "tests/harness/program.hpp"
#include "tests/plugins/support/imaging/samples.hpp"

#include <fovea/random.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

namespace trials {
namespace fs = std::filesystem;
namespace kernel = fovea::kernel;
using harness::toml;
namespace {

const kernel::Catalogue& catalogue() {
    static const kernel::Catalogue all({harness::build_path("tests/lib"), harness::build_path("lib/fovea/plugins")});
    return all;
}

Value needed_table(const kernel::Entry& plugin, const harness::Scratch& scratch) {
    kernel::Node table = kernel::Node::of(Value::table({{"type", plugin.name}}), {});
    for (const std::string& option : needed_options(plugin.library.stem(), scratch)) apply_override(table, option);
    return table.plain();
}

/// With an example of each plugin that it needs.
Value completed(const std::string& kind, Value table) {
    for (const Value& parameter : parameters_of(kind, table).items()) {
        const std::string& name = parameter["name"].text();
        const Value& nested = (parameter.has("of") ? parameter["of"] : parameter)["kind"];
        const bool needed =
            parameter["required"].value_or(false) || (nested == "optimizer" && table.has("perturbation"));
        if (needed && nested.is_text() && !table.has(name)) table.set(name, example_of(nested.text()));
    }
    return table;
}

/// Where a dataset finds an image that its EXIF data turns, and an unreadable one.
Value awkward_files(const std::string& dataset) {
    static const harness::Scratch folder;
    const std::string jpeg = harness::read(harness::source_path("configs/quickstart/images/normal/retina.jpg"));
    const std::string exif = std::string("Exif\0\0", 6) + samples::exif(6);
    const std::string marker = "\xff\xe1" + samples::integer(static_cast<int>(exif.size()) + 2, 2, true);
    folder.write("eyes/normal/turned.jpg", jpeg.substr(0, 2) + marker + exif + jpeg.substr(2));
    folder.write("eyes/dr/grey.pgm", "P2 1 1 9 5\n");
    folder.write("eyes/dr/empty.png", "");
    const fs::path table = folder.write("labels.csv", "image,label\nturned,normal\ngrey,dr\nempty,dr\n");
    const Value images = (folder / "eyes").string();
    if (dataset == "folder") return Value::table({{"path", images}});
    if (dataset == "table") return Value::table({{"path", table.string()}, {"images", images}});
    return dataset == "join" ? Value::table({{"sets", Value::table({{"path", images}})}}) : Value::table();
}

Value toy() {
    return toml("{type = 'resnet', size = 64}")
        .set("weights", harness::source_path("configs/quickstart/model").string());
}

/// What a task needs beyond its defaults, for each of its keys to matter.
Value more_for_task(const std::string& task) {
    if (task == "perturb" || task == "predict") return toml("{data = {type = 'phantom', size = 16, sample = 3}}");
    if (task == "explain")
        return toml("{explainer.type = 'grad-cam', data = {type = 'phantom', size = 64, sample = 2}}")
            .set("model", toy());
    return task == "train" ? toml("{batch_size = 2}") : Value::table();
}

/// The tasks that use a plugin of this kind, each with the key that takes it.
std::vector<std::pair<Value, std::string>> uses_of(const kernel::Entry& plugin, const harness::Scratch& scratch) {
    const std::string& kind = plugin.kind;
    const Value fitted = toml("{type = 'perturb'}").set("model", example_of("model"));
    if (kind == "dataset")
        return {{toml("{type = 'predict'}"), "data"},
                {Value(fitted).set("data", awkward_files(plugin.name).set("on_error", "skip")), "data"}};
    if (kind == "model")
        return {{toml("{type = 'predict', model.fit = 'stretch'}").set("data", wide_data().set("sample", 2)), "model"},
                {toml("{type = 'train', epochs = 2, batch_size = 2, decision.healthy = 'normal', split = [60, 40, 0]}")
                     .set("model", toml("{fit = 'stretch'}"))
                     .set("data", wide_data()),
                 "model"}};
    if (kind == "perturbation")
        return {{toml("{type = 'perturb', data = {type = 'phantom', count = 1, size = 48}}"), "perturbation"},
                {Value(fitted).set("data", toml("{type = 'phantom', count = 1, size = 256}")), "perturbation"},
                {toml("{type = 'robustness', maps = 0, pictures = 0, optimizer.max_queries = 40}"), "perturbation"}};
    if (kind == "optimizer")
        return {{toml("{type = 'minimize', function = 'branin', optimizer.max_queries = 150}"), "optimizer"},
                {toml("{type = 'robustness', maps = 0, pictures = 0, optimizer.max_queries = 150}"), "optimizer"}};
    if (kind == "calibrator")
        return {{toml("{type = 'calibrate'}")
                     .set("scores", harness::source_path("tests/plugins/calibrator/reference/normal.fit.csv").string())
                     .set("apply", scratch.write("far.csv", "score\n-40\n1\n40\n").string()),
                 "calibrator"}};
    if (kind != "explainer") return {};
    const Value explain =
        toml("{type = 'explain', deletion.steps = 0, data = {type = 'phantom', count = 1, size = 64}}");
    return {{Value(explain).set("model", toy()), "explainer"},
            {Value(explain).set("model", toml("{type = 'redness'}")), "explainer"}};
}

Value without_times(const Value& tree) {
    if (tree.size() == 0) return tree;
    Value kept;
    for (std::size_t i = 0; i < tree.size(); ++i) {
        if (tree.is_list()) kept.push(without_times(tree.at(i)));
        else if (const std::string& key = tree.keys()[i]; key != "timing" && !key.ends_with("seconds"))
            kept.append(key, without_times(tree.at(i)));
    }
    return kept;
}

std::string lasting_content(const fs::path& file) {
    if (file.filename() == "summary.json") return kernel::write_json(without_times(harness::read_json(file)));
    if (file.extension() == ".csv") {
        Value rows;
        for (const auto& row : harness::read_csv(file).rows) rows.push(without_times(row));
        return kernel::write_json(rows);
    }
    std::string bytes = harness::read(file);
    if (file.filename() != "report.html") return bytes;
    // Its numbers are in the summary too, and some of them are times.
    bytes.resize(std::min(bytes.size(), bytes.find("<h2 id=\"made\">")));
    std::erase_if(bytes,
                  [](char letter) { return std::string_view("0123456789.,e-").find(letter) != std::string::npos; });
    return bytes;
}

std::map<std::string, std::string> results_in(const fs::path& folder) {
    std::map<std::string, std::string> results;
    for (const fs::directory_entry& file : fs::recursive_directory_iterator(folder)) {
        const std::string name = file.path().filename();
        const bool repeats_config = name == "config.toml" || name == "config.json" || name == "records.jsonl";
        if (file.is_regular_file() && !repeats_config && !name.starts_with('.'))
            results[file.path().lexically_relative(folder)] = lasting_content(file);
    }
    return results;
}

Value as_in_a_file(Value config) {
    Value task = config["task"];
    for (const Value& parameter : parameters_of("task", task).items())
        if (const std::string& name = parameter["name"].text(); parameter.has("top_level")) {
            config.set(name, task[name]);
            task.set(name, {});
        }
    return config.set("task", task);
}

} // namespace

std::vector<kernel::Entry> built_in_plugins() {
    std::vector<kernel::Entry> plugins = kernel::Catalogue({harness::build_path("lib/fovea/plugins")}).entries();
    // No config names a decoder.
    std::erase_if(plugins, [](const kernel::Entry& each) {
        return each.name == "python" || each.name == "timm" || each.kind == "decoder";
    });
    return plugins;
}

const Value& parameters_of(std::string_view kind, const Value& table) {
    static const Value none;
    const kernel::Entry* entry =
        table.has("type") ? catalogue().find(kind, table["type"].text()) : catalogue().default_of(kind);
    return entry != nullptr ? entry->manifest["parameters"] : none;
}

Value example_of(const std::string& kind) {
    static const Value examples = Value::table(
        {{"dataset", toml("{type = 'phantom', count = 4, size = 16}")},
         {"model", toml("{type = 'linear', slopes = [0, 10], biases = [2.4, 0], classes = ['normal', 'dr']}")},
         {"perturbation", toml("{type = 'illumination', strength = 0.3}")},
         {"optimizer", toml("{type = 'direct-lsr', max_queries = 30}")},
         {"explainer", toml("{type = 'occlusion'}")},
         {"calibrator", toml("{type = 'platt'}")}});
    return examples[kind];
}

Value wide_data() {
    static const harness::Scratch folder;
    fovea::Random random(0);
    for (int i = 0; i < 12; ++i) {
        std::string image = "P2 60 40 99\n";
        for (int pixel = 0; pixel < 60 * 40; ++pixel) image += std::to_string(i + random.bits() % 40) + ' ';
        folder.write(fmt::format("{}/{}.pgm", i % 2 == 0 ? "normal" : "dr", i), image);
    }
    return Value::table({{"path", folder.folder().string()}});
}

std::vector<Trial> trials_of(const kernel::Entry& plugin, const harness::Scratch& scratch) {
    const Value table = completed(plugin.kind, needed_table(plugin, scratch));
    if (plugin.kind == "task")
        return {{Value::table({{"task", Value(table).update(more_for_task(plugin.name))}}), {"task"}}};
    if (plugin.kind == "reporter")
        return {{Value::table({{"task", completed("task", toml("{type = 'evaluate'}"))}, {"reporter", table}}),
                 {"reporter"}}};
    std::vector<Trial> trials;
    for (auto [task, key] : uses_of(plugin, scratch)) {
        task.set(key, Value(table).update(task[key]));
        trials.push_back({Value::table({{"task", completed("task", task)}}), {"task", key}});
    }
    return trials;
}

Outcome run(const Value& config, const fs::path& folder, bool fresh) {
    if (fresh) fs::remove_all(folder);
    std::ostringstream log;
    kernel::Console console(log, false, false);
    kernel::Services services(catalogue(), console, 1);
    try {
        const kernel::Node written = kernel::Node::of(as_in_a_file(config), {"", folder.parent_path()});
        const kernel::Experiment experiment(services, resolve_config(written, catalogue(), services.host()));
        experiment.run(folder, false);
        return {"", results_in(folder), experiment.config().task};
    } catch (const fovea::Error& error) {
        return {error.what()};
    }
}

Value at(const Value& tree, std::span<const std::string> keys) {
    if (keys.empty()) return tree;
    return tree.is_list() && tree.size() > 0 ? at(tree.at(0), keys) : at(tree[keys.front()], keys.subspan(1));
}

Value with(const Value& tree, std::span<const std::string> keys, const Value& leaf) {
    if (keys.empty()) return leaf;
    if (!tree.is_list()) return Value(tree).set(keys.front(), with(tree[keys.front()], keys.subspan(1), leaf));
    std::vector<Value> items = tree.items();
    items.front() = with(items.front(), keys, leaf);
    return items;
}

} // namespace trials
