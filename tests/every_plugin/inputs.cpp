// Changes each file that a run has read, and resumes the run: it must be refused, or give what a new run gives.
#include "trials.hpp"

#include <algorithm>
#include <fstream>

using namespace trials;
using harness::path;
using harness::toml;
namespace fs = std::filesystem;

namespace {

/// The config, with a copy in `folder` of each file or folder of the source tree that it names.
Value with_copies(const Value& config, const path& folder) {
    if (config.is_text() && config.text().starts_with(harness::source_path("").string())) {
        const path copy = folder / path(config.text()).filename();
        fs::copy(config.text(), copy, fs::copy_options::recursive | fs::copy_options::skip_existing);
        return copy.string();
    }
    Value copy = config.size() == 0 ? config : Value();
    for (std::size_t i = 0; i < config.size(); ++i) {
        if (config.is_list()) copy.push(with_copies(config.at(i), folder));
        else copy.append(config.keys()[i], with_copies(config.at(i), folder));
    }
    return copy;
}

/// Copies with one digit or one bit changed, from the end backwards, since a header seldom survives that.
std::vector<std::string> variants_of(const std::string& bytes) {
    constexpr std::size_t count = 6;
    const bool text = bytes.find('\0') == std::string::npos && bytes.find('\x01') == std::string::npos;
    std::vector<std::string> variants;
    for (std::size_t i = count; i > 0 && !bytes.empty(); --i) {
        std::size_t place = (bytes.size() - 1) * i / count;
        if (text) place = bytes.find_last_of("0123456789", place);
        if (place != std::string::npos) variants.emplace_back(bytes)[place] ^= 1;
    }
    return variants;
}

void overwrite(const path& file, const std::string& bytes) {
    std::ofstream(file, std::ios::binary) << bytes;
}

/// Returns false if a new run does not tell these bytes from the file's own, so that nothing is shown.
bool check_resume(const Value& config, const path& file, const std::string& bytes, const path& out,
                  const Outcome& usual) {
    const std::string own = harness::read(file);
    overwrite(file, bytes);
    const Outcome fresh = run(config, out);
    const bool matters = !fresh.refused() && fresh.results != usual.results;
    if (matters) {
        overwrite(file, own);
        run(config, out);
        overwrite(file, bytes);
        const Outcome resumed = run(config, out, false);
        CHECK_MESSAGE(bool(resumed.refused() || resumed.results == fresh.results), "stale after a change of ", file);
    }
    overwrite(file, own);
    return matters;
}

std::vector<path> files_in(const path& folder) {
    std::vector<path> files;
    for (const fs::directory_entry& file : fs::recursive_directory_iterator(folder))
        if (file.is_regular_file() && file.path().extension() != ".html") files.push_back(file);
    return files;
}

} // namespace

TEST_CASE("no plugin's results outlast a change of a file that it reads") {
    for (const fovea::kernel::Entry& plugin : built_in_plugins()) {
        SUBCASE(plugin.library.stem().c_str()) {
            const harness::Scratch inputs;
            const harness::Scratch scratch;
            for (const Trial& trial : trials_of(plugin, inputs)) {
                // The files of the other plugins have their own turn.
                const Value own = with_copies(at(trial.config, trial.place), inputs.folder());
                const Value config = with(trial.config, trial.place, own);
                const std::vector<path> files = files_in(inputs.folder());
                if (files.empty()) break;
                const Outcome usual = run(config, scratch / "out");
                if (usual.refused()) continue;
                for (const path& file : files)
                    for (const std::string& bytes : variants_of(harness::read(file)))
                        if (check_resume(config, file, bytes, scratch / "out", usual)) break;
                break;
            }
        }
    }
}

TEST_CASE("no results outlast a change of an optional file, or of one that only another file names") {
    const harness::Scratch scratch;
    const auto graph = [](const std::string& name) {
        return harness::read(harness::source_path("tests/plugins/perturbation/onnx/graphs/" + name));
    };
    const auto image = [](const char* pixels) { return std::string("P2 2 2 9 ") + pixels + '\n'; };
    const auto changed = [&](const std::string& keys, const std::string& file, const std::string& bytes) {
        CAPTURE(keys);
        const Value task = Value::table({{"model", example_of("model")}, {"data", toml("{path = 'eyes'}")}});
        const Value config = Value::table({{"task", Value(task).update(toml('{' + keys + '}'))}});
        const Outcome usual = run(config, scratch / "out");
        REQUIRE_MESSAGE(!usual.refused(), usual.refusal);
        CHECK(check_resume(config, scratch / file, bytes, scratch / "out", usual));
    };
    scratch.write("eyes/dr/a.pgm", image("3 5 7 9"));
    scratch.write("eyes/normal/b.pgm", image("2 1 2 3"));
    scratch.write("masks/a.pgm", image("0 0 0 9"));
    scratch.write("g.onnx", graph("affine.onnx"));
    scratch.write("external.onnx", graph("external.onnx"));
    scratch.write("gain.bin", graph("gain.bin"));
    scratch.write("expect.csv", "image,predicted\ndr/a.pgm,dr\n");
    const std::string table = "image,label,patient,source,sex\na,dr,1,x,f\n";
    scratch.write("labels.csv", table + "b,normal,2,x,m\n");

    changed("type = 'evaluate'", "eyes/dr/a.pgm", image("1 1 1 1"));
    changed("type = 'evaluate', expect = 'expect.csv'", "expect.csv", "image,predicted\ndr/a.pgm,normal\n");
    for (const char* row : {"b,dr,2,x,m\n", "b,normal,1,x,m\n", "b,normal,2,y,m\n", "b,normal,2,x,f\n"})
        changed("type = 'evaluate', data = {type = 'table', path = 'labels.csv', images = 'eyes', strata = ['sex']}",
                "labels.csv", table + row);
    changed("type = 'explain', explainer.type = 'model-map', model.type = 'redness', "
            "data = {path = 'eyes', masks = 'masks'}",
            "masks/a.pgm", image("9 0 0 0"));
    changed("type = 'robustness', optimizer.max_queries = 9, perturbation = {type = 'onnx', path = 'g.onnx', box = "
            "[{name = 'gain', range = [0.5, 1], neutral = 1}, {name = 'offset', range = [0, 0.1], neutral = 0}]}",
            "g.onnx", graph("root.onnx"));
    changed("type = 'predict', model = {type = 'linear', filter = {type = 'onnx', path = 'external.onnx'}}", "gain.bin",
            std::string("\0\0\x80\x3e", 4));
}
