#include "grid/plan.hpp"

#include "grid/results.hpp"

#include <fovea/task.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <span>

namespace fovea::compare {
namespace {

using Lines = std::vector<std::string>;

Lines lines_of(Host host, const Combination& combination, Look look) try {
    const Task task(host, combination.task);
    const Lines plan = task.prepare();
    return look == Look::inspect ? task.inspect() : plan;
} catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", combination.name, error.what()));
}

} // namespace

Lines plan_of(Host host, const std::vector<Combination>& combinations, Look look) {
    std::vector<Value> tried;
    std::vector<std::pair<std::string, Lines>> said;
    for (const Combination& combination : combinations) {
        host.throw_if_cancelled();
        const std::span earlier(combinations.data(), &combination);
        if (const auto same = std::ranges::find(earlier, combination.config, &Combination::config);
            same != earlier.end())
            host.warn(fmt::format("{} and {} are the same", same->name, combination.name));
        const Value unseeded = without_seed(combination.task);
        if (std::ranges::count(tried, unseeded) > 0) continue;
        tried.push_back(unseeded);
        said.emplace_back(combination.name, lines_of(host, combination, look));
    }

    Lines shared = said.front().second;
    for (const auto& each : said)
        std::erase_if(shared, [&](const std::string& line) { return std::ranges::count(each.second, line) == 0; });
    Lines all = shared;
    for (const auto& [name, lines] : said)
        for (const std::string& line : lines)
            if (std::ranges::count(shared, line) == 0) all.push_back(fmt::format("{}, {}", name, line));
    return all;
}

Lines with_count(Lines plan, const char* what, std::size_t count) {
    plan.push_back(fmt::format("{}: {}, which --shard can share out", what, count));
    return plan;
}

} // namespace fovea::compare
