#include "variants/training.hpp"

#include "io/hash.hpp"
#include "tasks/identity/trained.hpp"
#include "tasks/pipeline/records/image_recorder.hpp"

#include <fovea/task.hpp>

#include <fmt/ranges.h>

namespace fovea::compare {
namespace {

/// As the host hands it to the task: [task] with the top-level keys in it.
Value task_table(const Value& config) {
    return Value(config["task"]).update(config).set("task", {});
}

Value record_of(const Value& summary, const std::filesystem::path& folder) {
    const std::set<std::string> train = pipeline::read_split({folder, {"train"}});
    const std::set<std::string> test = pipeline::read_split({folder, {"test"}});
    const std::string hash = files::sha256(fmt::format("{}{}{}", summary["hashes"]["data"].value_or(""), train, test));
    return Value::table({{"train_part", train.size()}, {"hash", hash}}).update(summary["test"]);
}

} // namespace

std::vector<std::string> prepare_variants(Host host, const Options& options, const std::vector<Variant>& variants) {
    std::vector<std::string> lines;
    for (const Variant& variant : variants) {
        try {
            for (const std::string& line : Task(host, task_table(variant.config)).prepare()) {
                if (!line.starts_with("data:")) lines.push_back(fmt::format("variant {}, {}", variant.name, line));
                else if (&variant == variants.data()) lines.push_back(line);
            }
        } catch (const InputError& error) {
            throw InputError(fmt::format("variant \"{}\": {}", variant.name, error.what()));
        }
        for (const Variant& earlier : std::span(variants.data(), &variant))
            if (earlier.config == variant.config)
                host.warn(fmt::format(R"(the variants "{}" and "{}" are the same)", earlier.name, variant.name));
    }
    lines.push_back(fmt::format("trainings: {}, which --shard can share out", variants.size() * *options.folds));
    return lines;
}

// Fold by fold, so that an interrupted run already has pairs to test.
void train_variants(Host host, Run run, const Options& options, const std::vector<Variant>& variants) {
    const std::size_t jobs = variants.size() * *options.folds;
    for (std::size_t job = 0; job < jobs; ++job) {
        if (!run.owns(job)) continue;
        const Variant& variant = variants[job % variants.size()];
        const auto fold = static_cast<int>(job / variants.size());
        const std::string folder = fmt::format("variants/{}/fold-{}", variant.name, fold);
        host.note(fmt::format("training {} of {}: {}", job + 1, jobs, folder));
        // A finished one is resumed too, which checks that its images are still the same.
        const Value summary = run.run_config(folder, variant.config_of_fold(fold));
        pipeline::record_once(run, "data", summary["hashes"]["data"], "the data");
        const std::string key = fmt::format("{}{:03}/{}", fold_prefix, fold, variant.name);
        if (!run.find(key).is_null()) continue;
        run.append(key, Value::table({{"variant", variant.name}, {"fold", fold}})
                            .update(record_of(summary, run.directory() / folder)));
    }
}

} // namespace fovea::compare
