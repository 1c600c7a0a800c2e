#include "variants/training.hpp"

#include "grid/plan.hpp"
#include "io/hash.hpp"
#include "tasks/identity/trained.hpp"
#include "tasks/pipeline/records/image_recorder.hpp"

#include <fmt/ranges.h>

namespace fovea::compare {
namespace {

Value record_of(const Value& summary, const std::filesystem::path& folder) {
    const std::set<std::string> train = pipeline::read_split({folder, {"train"}});
    const std::set<std::string> test = pipeline::read_split({folder, {"test"}});
    const std::string hash = files::sha256(fmt::format("{}{}{}", summary["hashes"]["data"].value_or(""), train, test));
    return Value::table({{"train_part", train.size()}, {"hash", hash}}).update(summary["test"]);
}

} // namespace

std::vector<std::string> prepare_variants(Host host, const Options& options, const std::vector<Variant>& variants) {
    std::vector<Combination> first_folds;
    first_folds.reserve(variants.size());
    for (const Variant& variant : variants)
        first_folds.emplace_back(variant.in_fold(0)).name = fmt::format("variant \"{}\"", variant.name);
    return with_count(plan_of(host, first_folds), "trainings", variants.size() * *options.folds);
}

void train_variants(Host host, Run run, const Options& options, const std::vector<Variant>& variants) {
    // Fold by fold, so that an interrupted run already has pairs to test.
    std::vector<Combination> trainings;
    trainings.reserve(variants.size() * *options.folds);
    for (int fold = 0; fold < *options.folds; ++fold)
        for (const Variant& variant : variants) trainings.push_back(variant.in_fold(fold));
    run_each(host, run, trainings, [&](std::size_t index, const Value& summary) {
        const std::string& variant = variants[index % variants.size()].name;
        const std::size_t fold = index / variants.size();
        pipeline::record_once(run, "data", summary["hashes"]["data"], "the data");
        const std::string key = fmt::format("{}{:03}/{}", fold_prefix, fold, variant);
        if (!run.find(key).is_null()) return;
        run.append(key, Value::table({{"variant", variant}, {"fold", fold}})
                            .update(record_of(summary, run.directory() / trainings[index].name)));
    });
}

} // namespace fovea::compare
