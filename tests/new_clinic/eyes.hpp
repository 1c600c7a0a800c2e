// Folders of synthetic eyes, as taken and through a camera that takes darker pictures, and the quick start's model.
#pragma once

#include "tests/harness/program.hpp"

#include <fmt/format.h>

struct Eyes : harness::Scratch {
    using Value = fovea::Value;
    using Words = std::vector<std::string>;

    /// Into NAME/normal and NAME/dr.
    void photograph(const std::string& name, int count, int seed, bool darker = false, double diseased = 0.5) const {
        const harness::Result result = harness::run_config(
            *this,
            fmt::format(
                "task.type = 'perturb'\ndata = {{type = 'phantom', size = 64, count = {}, seed = {}, diseased = {}}}\n"
                "perturbation = {{type = 'illumination', contrast = 1, brightness = {}}}",
                count, seed, diseased, darker ? 0.6 : 1),
            {"--fresh"});
        REQUIRE_MESSAGE(result.status == 0, result.err);
        create_directories((folder() / name).parent_path());
        rename(folder() / "out/images", folder() / name);
    }

    harness::Result run(const std::string& task, const std::string& data, const std::string& out,
                        const Words& keys = {}) const {
        write(
            "eyes.toml",
            fmt::format(
                "task.type = '{}'\ndata.path = '{}'\nmodel = {{weights = '{}', size = 64}}\n"
                "decision = {{healthy = 'normal', groups.normal = 'normal', groups.refer = ['amd', 'dr', 'glaucoma']}}",
                task, data, harness::source_path("configs/quickstart/model").string()));
        Words words{"run", "eyes.toml", "--out", out, "--quiet"};
        words.insert(words.end(), keys.begin(), keys.end());
        return harness::run_fovea(*this, words);
    }

    Value summary(const std::string& task, const std::string& data, const std::string& out,
                  const Words& keys = {}) const {
        const harness::Result result = run(task, data, out, keys);
        REQUIRE_MESSAGE(result.status == 0, result.err);
        return harness::read_json(folder() / out / "summary.json");
    }

    /// A table of labels for every photograph of a folder.
    std::string labels_of(const std::string& name) const {
        std::string rows = "image,label\n";
        for (const char* label : {"normal", "dr"})
            for (const auto& file : std::filesystem::directory_iterator(folder() / name / label))
                rows += fmt::format("{0}/{1},{0}\n", label, file.path().filename().string());
        return rows;
    }
};
