#include "source.hpp"

#include "io/hash.hpp"
#include "tasks/decision/detector.hpp"
#include "tasks/pipeline/records/image_records.hpp"
#include "tasks/search/records.hpp"
#include "tasks/stored/pattern_seeds.hpp"

#include <fovea/random.hpp>

#include <fmt/ranges.h>

#include <algorithm>

#include <fovea/stored_run.hpp>

namespace fovea::review {
namespace {

namespace fs = std::filesystem;

Value read_config(Host host, const fs::path& run) {
    Value config = StoredRun::config_in(host, run);
    if (config.is_null())
        throw InputError(fmt::format("task.run: {} holds no run\ngive the folder that a robustness run wrote, with its "
                                     "config.toml and records.jsonl",
                                     run.string()));
    if (config["task"]["type"] != "robustness")
        throw InputError(fmt::format("task.run: {} is a run of \"{}\"\na review needs a run of \"robustness\"",
                                     run.string(), config["task"]["type"].value_or("")));
    if (config["task"]["stop"] != "budget")
        throw InputError(fmt::format(
            "task.run: {0} stopped each search at its verdict, so a strength has no worst case of its own\n"
            "repeat it with stop = \"budget\", and review that run:\nfovea run {1} task.stop=budget --out {0}-budget",
            run.string(), (run / "config.toml").string()));
    return config;
}

using Searches = std::vector<pipeline::SearchCase>;

std::vector<Sweep> sweeps_of(const Searches& searches) {
    std::vector<Sweep> sweeps;
    for (const pipeline::SearchCase& search : searches) {
        if (search.sweep == sweeps.size()) sweeps.push_back({search.perturbation});
        std::vector<Value>& strengths = sweeps.back().strengths;
        if (strengths.empty() || strengths.back() != search.strength) strengths.push_back(search.strength);
    }
    return sweeps;
}

/// Of several optimizers, the one that found the least margin counts.
Worst worst_of(const pipeline::SearchedImage& image, const Searches& searches, std::size_t sweep, const Value& strength,
               const std::vector<std::string>& answers) {
    pipeline::Finding least;
    for (std::size_t i = 0; i < searches.size(); ++i)
        if (searches[i].sweep == sweep && searches[i].strength == strength &&
            !(image.findings.at(i).margin >= least.margin))
            least = image.findings[i];
    return {least.theta, least.margin, std::string(name_of(least.verdict)), answers.at(least.answer)};
}

void name_cases(Source& source) {
    files::Hash hash;
    const ModelInfo& model = source.model;
    hash.add(
        fmt::format("{}x{} {} {} {}", model.size.height, model.size.width, model.fit, model.interpolation, model.crop));
    for (const ReviewCase& each : source.cases) {
        hash.add(fmt::format("\n{:?} {:?} {} {:?}", each.item.name, each.item.label, each.hash,
                             source.sweeps[each.sweep].name));
        for (const Worst& worst : each.worst) hash.add(fmt::format(" {} {}", worst.theta, worst.margin));
    }
    // The page holds only a part of the digest, so nobody can test a guessed file name against an id.
    const std::string digest = hash.finish();
    source.identity = digest.substr(0, 16);
    for (ReviewCase& each : source.cases)
        each.id = files::sha256(fmt::format("{} {} {}", digest, each.sweep, each.item.name)).substr(0, 12);
}

} // namespace

Source::Source(Host host, const fs::path& run) : folder(run), config(read_config(host, run)) {
    const StoredRun stored(host, run);
    std::vector<pipeline::ImageRecord> images;
    const pipeline::ImageRecords recorded(stored.records(),
                                          [&](const pipeline::ImageRecord& image) { images.push_back(image); });
    if (!recorded.finished())
        throw InputError(fmt::format(
            "task.run: the run in {0} is not finished\nthis resumes it: fovea run {0}/config.toml --out {0}",
            run.string()));
    model = recorded.model();
    system = stored.summary()["hashes"]["system"].as<std::optional<std::string>>();
    const auto searches = recorded.details()["cases"].as<Searches>();
    sweeps = sweeps_of(searches);
    const pipeline::Decision decision =
        recorded.decision(detail::option_from<pipeline::DecisionOptions>(config["decision"]));
    const std::vector<std::string> answers = decision.quantity() ? pipeline::Quantity::answers() : decision.answers();

    for (const pipeline::ImageRecord& record : images) {
        const auto image = record.all.as<pipeline::SearchedImage>();
        if (image.findings.at(0).verdict == pipeline::Verdict::wrong) continue;
        pattern_seeds[record.item.name] =
            pipeline::pattern_seed_in(record.all, config["seed"].value_or(std::int64_t{0}));
        for (std::size_t sweep = 0; sweep < sweeps.size(); ++sweep) {
            ReviewCase& each = cases.emplace_back(ReviewCase{"", record.item, record.hash, sweep});
            for (const Value& strength : sweeps[sweep].strengths)
                each.worst.push_back(worst_of(image, searches, sweep, strength, answers));
        }
    }
    if (cases.empty())
        throw InputError(fmt::format("task.run: in {} the model is wrong on every photograph as taken, so there is no "
                                     "worst case to review\ntest it on more photographs",
                                     run.string()));
    name_cases(*this);
}

void Source::shuffle(std::uint64_t seed) {
    const auto draw = [&](const ReviewCase& each) { return seed_for(seed, each.id); };
    std::ranges::sort(cases, {}, draw);
    std::vector<std::size_t> dealt(sweeps.size());
    std::map<std::string, std::size_t> round;
    for (const ReviewCase& each : cases) round[each.id] = dealt[each.sweep]++;
    std::ranges::stable_sort(cases, {}, [&](const ReviewCase& each) { return round[each.id]; });
}

} // namespace fovea::review
