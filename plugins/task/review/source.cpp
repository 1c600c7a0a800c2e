#include "source.hpp"

#include "files/hash.hpp"
#include "pipeline/detector.hpp"
#include "pipeline/recorded.hpp"
#include "runs/stored_run.hpp"

#include <fovea/random.hpp>

#include <fmt/ranges.h>

#include <algorithm>

namespace fovea::review {
namespace {

namespace fs = std::filesystem;

Value read_config(const fs::path& run) {
    Value config = runs::config_of_run(run);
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

/// `searches` has an entry for each perturbation, strength and optimizer, in that order.
std::vector<Sweep> sweeps_of(const Value& searches) {
    std::vector<Sweep> sweeps;
    for (const Value& search : searches.items()) {
        if (search["sweep"].as<std::size_t>() == sweeps.size()) sweeps.push_back({search["perturbation"].text()});
        std::vector<Value>& strengths = sweeps.back().strengths;
        if (strengths.empty() || strengths.back() != search["strength"]) strengths.push_back(search["strength"]);
    }
    return sweeps;
}

/// Of several optimizers, the one that found the least margin counts.
Worst worst_of(const Value& image, const Value& searches, std::size_t sweep, const Value& strength,
               const std::vector<std::string>& answers) {
    Value least;
    for (std::size_t i = 0; i < searches.size(); ++i) {
        if (searches.at(i)["sweep"] != sweep || searches.at(i)["strength"] != strength) continue;
        const Value& finding = image["findings"].at(i);
        if (least.is_null() || finding["margin"].number() < least["margin"].number()) least = finding;
    }
    return {least["theta"].as<std::vector<double>>(), least["margin"].number(), least["verdict"].text(),
            answers.at(least["answer"].as<std::size_t>())};
}

void name_cases(Source& source) {
    files::Hash hash;
    const ModelInfo& model = source.model;
    hash.add(
        fmt::format("{}x{} {} {} {}", model.size.height, model.size.width, model.fit, model.interpolation, model.crop));
    for (const Case& each : source.cases) {
        hash.add(fmt::format("\n{:?} {:?} {} {:?}", each.item.name, each.item.label, each.hash,
                             source.sweeps[each.sweep].name));
        for (const Worst& worst : each.worst) hash.add(fmt::format(" {} {}", worst.theta, worst.margin));
    }
    // The page holds only a part of the digest, so nobody can test a guessed file name against an id.
    const std::string digest = hash.finish();
    source.identity = digest.substr(0, 16);
    for (Case& each : source.cases)
        each.id = files::sha256(fmt::format("{} {} {}", digest, each.sweep, each.item.name)).substr(0, 12);
}

} // namespace

Source::Source(const fs::path& run) : folder(run), config(read_config(run)) {
    const runs::StoredRun stored(run);
    const Value setup = stored.records().find("setup");
    const auto calibrator = stored.records().find("calibrator").as<std::optional<pipeline::Fitted>>();
    std::vector<Value> images;
    stored.records().each("image/", [&](Value image) { images.push_back(std::move(image)); });
    if (setup["images"] != images.size())
        throw InputError(fmt::format(
            "task.run: the run in {0} is not finished\nthis resumes it: fovea run {0}/config.toml --out {0}",
            run.string()));
    model = setup["model"].as<ModelInfo>();
    const Value& searches = setup["details"]["cases"];
    sweeps = sweeps_of(searches);
    const auto rule = detail::option_from<pipeline::DecisionOptions>(config["decision"]);
    const std::vector<std::string> answers = pipeline::decide(rule, model, calibrator).answers();

    for (const Value& image : images) {
        if (image.has("skipped") || pipeline::is_rejected(image) || image["findings"].at(0)["verdict"] == "wrong")
            continue;
        for (std::size_t sweep = 0; sweep < sweeps.size(); ++sweep) {
            Case& each = cases.emplace_back(Case{"", image.as<Item>(), image["hash"].text(), sweep});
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
    const auto draw = [&](const Case& each) { return seed_for(seed, each.id); };
    std::ranges::sort(cases, {}, draw);
    std::vector<std::size_t> dealt(sweeps.size());
    std::map<std::string, std::size_t> round;
    for (const Case& each : cases) round[each.id] = dealt[each.sweep]++;
    std::ranges::stable_sort(cases, {}, [&](const Case& each) { return round[each.id]; });
}

} // namespace fovea::review
