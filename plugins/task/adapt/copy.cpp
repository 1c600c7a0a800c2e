#include "copy.hpp"

#include "io/bytes.hpp"
#include "io/json.hpp"
#include "tasks/home/head.hpp"
#include "weights/model_folder.hpp"
#include "weights/onnx_file.hpp"
#include "weights/state_dict.hpp"

#include <fovea/abi/task.h>

#include <set>

namespace fovea::adapt {
namespace {

namespace fs = std::filesystem;

fs::path base_in_run() {
    return fs::path(model_folder) / home::base_folder;
}

void add_with_companions(const fs::path& file, std::set<fs::path>& files) {
    files.insert(file);
    std::vector<std::string> names = weights::shards_of(file);
    if (file.extension() == ".onnx") names = weights::external_data_names(file);
    names.insert(names.end(), {"config.json", "preprocessor_config.json"});
    for (const std::string& name : names)
        if (fs::exists(file.parent_path() / name)) files.insert(file.parent_path() / name);
}

/// A model that is built around another keeps that one in a sub-folder.
void add_folder(const fs::path& folder, std::set<fs::path>& files) {
    std::vector<std::string> endings = weights::state_dict_extensions();
    endings.insert(endings.end(), {".onnx", ".torchscript", ".ts", ".jit", ".index.json", home::head_file});
    const bool may_nest = fs::exists(folder / home::head_file) || fs::exists(folder / "trained-on.sha256");
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        const std::string name = entry.path().filename();
        if (entry.is_directory()) {
            if (may_nest && !fs::exists(entry.path() / FOVEA_RUN_JOURNAL)) add_folder(entry.path(), files);
        } else if (std::ranges::any_of(endings, [&](const std::string& ending) { return name.ends_with(ending); })) {
            add_with_companions(entry.path(), files);
        }
    }
}

/// The device belongs to the machine; this only notes that the network takes one.
Value portable(Value table, const fs::path& weights) {
    if (table.has("device")) table.set("device", "auto");
    return table.set("weights", weights.string());
}

} // namespace

Value copy_network(Run run, const Model& model) {
    const fs::path weights = model.options()["weights"].text();
    if (!fs::exists(weights)) return portable(model.options(), weights);
    const bool is_folder = fs::is_directory(weights);
    std::set<fs::path> files;
    (is_folder ? add_folder : add_with_companions)(weights, files);
    for (const fs::path& file : files)
        run.write(base_in_run() / file.lexically_relative(is_folder ? weights : weights.parent_path()),
                  files::read_bytes(file));
    return portable(model.options(), is_folder ? fs::path(home::base_folder) : home::base_folder / weights.filename());
}

Value save_network(Run run, const Trainer& trainer) {
    const auto write = [&](const std::string& name, std::string_view bytes) { run.write(base_in_run() / name, bytes); };
    write("config.json", files::write_json(weights::model_config(trainer.save(write), trainer.info()), 2) + '\n');
    return portable(Value::table({{"type", trainer.type()}, {"device", trainer.options()["device"]}}),
                    home::base_folder);
}

} // namespace fovea::adapt
