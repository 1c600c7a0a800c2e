#include "tasks/search/plan.hpp"

#include "numerics/box/steps.hpp"
#include "tasks/images/tracing.hpp"
#include "tasks/pipeline/names.hpp"

#include <fmt/ranges.h>

#include <set>

namespace fovea::pipeline {
namespace {

/// The plugin's name, unless a row of the results would then be ambiguous: then "chain#2".
std::string unique_name(const Instance& plugin, const std::vector<Value>& strengths, std::set<std::string>& taken) {
    const std::string wanted = plugin.options()["name"].value_or(plugin.type());
    const auto keys_of = [&](const std::string& name) {
        std::set<std::string> keys;
        for (const Value& strength : strengths) keys.insert(fmt::format("{} {}", name, strength.number()));
        return keys;
    };
    std::string name = wanted;
    for (int copy = 2; std::ranges::any_of(keys_of(name), [&](const auto& key) { return taken.contains(key); }); ++copy)
        name = fmt::format("{}#{}", wanted, copy);
    taken.merge(keys_of(name));
    return name;
}

} // namespace

Sweep::Sweep(Host host, Value table) : host_(host), table_(std::move(table)) {
    const Value given = table_["strength"];
    strengths_ = given.is_list() ? given.items() : std::vector<Value>(1, given.is_number() ? given : Value());
    std::ranges::sort(strengths_, {}, &Value::number);
    strengths_.erase(std::ranges::unique(strengths_).begin(), strengths_.end());
    for (const Value& strength : strengths_)
        listed_.emplace_back(host, strength.is_null() ? table_ : Value(table_).set("strength", strength));
    box::refuse_probability(listed_.front());
}

const Perturbation* Sweep::at(double strength) const {
    const std::scoped_lock lock(mutex_);
    const auto [entry, added] = others_.try_emplace(strength);
    try {
        if (added) entry->second.emplace(host_, Value(table_).set("strength", strength));
    } catch (const InputError&) {
        return nullptr;
    }
    return entry->second ? &*entry->second : nullptr;
}

std::span<const PeriodicAxis> Sweep::periodic_axes(const Perturbation& perturbation, StageSizes sizes) const {
    if (!perturbation.smooth()) return {};
    const Extent camera = perturbation.at_camera() ? sizes.camera : Extent{};
    const std::scoped_lock lock(mutex_);
    const auto [entry, added] = periodic_axes_.try_emplace({&perturbation, camera.height, camera.width});
    if (added) entry->second = find_periodic_axes(perturbation, sizes);
    return entry->second;
}

Plan::Plan(Host host, const SearchOptions& options) {
    if (!options.critical && options.critical_precision != SearchOptions().critical_precision)
        host.warn("task.critical_precision is not used without task.critical\nset that to true, or leave it out");
    std::set<std::string> taken;
    std::vector<std::string> optimizer_names;
    for (const Value& table : options.optimizer.empty() ? std::vector(1, Value::table()) : options.optimizer)
        optimizer_names.push_back(unique_name(optimizers.emplace_back(host, table), std::vector<Value>(1), taken));
    if (options.recheck > 0)
        for (const Optimizer& optimizer : optimizers) {
            const std::int64_t budget = std::min(optimizer.max_queries(), INT64_MAX / recheck_depth) * recheck_depth;
            deep_optimizers.emplace_back(host, Value(optimizer.options()).set("max_queries", budget));
        }

    taken.clear();
    for (const Value& table : options.perturbation) {
        const Sweep& sweep = sweeps.emplace_back(host, table);
        const std::string name = unique_name(sweep.listed(0), sweep.strengths(), taken);
        if (options.critical && sweep.strengths().front().is_null())
            host.warn(sweep.listed(0).title() + " has no strength, so it has no critical strength either");
        for (std::size_t strength_index = 0; strength_index < sweep.strengths().size(); ++strength_index)
            for (const std::string& optimizer : optimizer_names)
                cases.push_back({name, sweep.strengths()[strength_index], optimizer, sweeps.size() - 1,
                                 sweep.listed(strength_index).box()});
    }
    if (!sweeps.empty() && std::ranges::none_of(sweeps, [](const Sweep& each) { return each.listed(0).smooth(); }))
        host.warn(sweeps.front().listed(0).title() +
                  " is not smooth, so no bound holds for it and no verdict can be `robust`");
}

std::size_t Plan::case_of(std::size_t sweep, std::size_t strength_index, std::size_t optimizer) const {
    const auto first = static_cast<std::size_t>(std::ranges::find(cases, sweep, &SearchCase::sweep) - cases.begin());
    return first + strength_index * optimizers.size() + optimizer;
}

const Perturbation& Plan::perturbation_of(std::size_t case_index) const {
    const std::size_t sweep = cases[case_index].sweep;
    return sweeps[sweep].listed((case_index - case_of(sweep, 0, 0)) / optimizers.size());
}

bool Plan::at_camera() const {
    return std::ranges::any_of(sweeps, [](const Sweep& sweep) { return sweep.listed(0).at_camera(); });
}

void Plan::require_suited(const Setup& setup) const {
    setup.decision.require_criterion();
    if (!setup.decision.segments()) return;
    for (const Sweep& sweep : sweeps)
        require_known_motion(sweep.listed(sweep.strengths().size() - 1), setup.predictor.fit().size);
}

Passes Plan::passes(const SearchOptions& options) const {
    // A rough mean over searches that break at once and those that earn a bound; see docs/optimizers.md.
    constexpr double usual_search = 80;
    const double bisections = options.critical ? std::ceil(-std::log2(options.critical_precision)) : 0;
    const auto with_checks = [&](double search) {
        return search * (1 + options.recheck * recheck_depth) + options.audit + options.chance;
    };
    Passes passes;
    for (const Sweep& sweep : sweeps) {
        const auto listed = static_cast<double>(sweep.strengths().size());
        for (const Optimizer& optimizer : optimizers) {
            const auto budget = static_cast<double>(optimizer.max_queries());
            const double usual = std::min(usual_search, budget);
            passes.usual += listed * with_checks(options.stop_at_verdict() ? usual : budget) + bisections * usual;
            passes.most += listed * with_checks(budget) + bisections * std::min<double>(budget, critical_patience);
        }
    }
    return passes;
}

std::vector<std::string> Plan::description() const {
    std::vector<std::string> lines;
    for (std::size_t i = 0; i < sweeps.size(); ++i) {
        const SearchCase& first = cases[case_of(i, 0, 0)];
        std::string line = "perturbation: " + first.perturbation;
        if (!first.strength.is_null())
            line += fmt::format(" at {}", fmt::join(Value(sweeps[i].strengths()).as<std::vector<double>>(), ", "));
        const Perturbation& strongest = sweeps[i].listed(sweeps[i].strengths().size() - 1);
        line += "; " + counted(dimensions(strongest.box()), "parameter");
        if (strongest.at_camera()) line += strongest.at_model() ? "; partly at the camera" : "; at the camera";
        lines.push_back(line + (strongest.smooth() ? "" : "; not smooth, so never robust"));
    }
    for (std::size_t i = 0; i < optimizers.size(); ++i)
        lines.push_back(
            fmt::format("optimizer: {}; at most {} queries a search", cases[i].optimizer, optimizers[i].max_queries()));
    return lines;
}

} // namespace fovea::pipeline
