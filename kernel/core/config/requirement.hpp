#pragma once

#include <fovea/params.hpp>
#include <fovea/result_keys.hpp>

namespace fovea::kernel {

/// One [[require]]: a gate for scripts, which must hold for every result that it selects. Its `table` may also hold
/// any of the SDK's `result_keys`, by which it does so.
struct Requirement : OptionsTable {
    std::string figure;
    std::optional<double> min;
    std::optional<double> max;

    static void declare(Params<Requirement>& params) {
        params.add("figure", &Requirement::figure, "A figure of summary.json, such as accuracy").required();
        params.add("min", &Requirement::min, "The least that passes");
        params.add("max", &Requirement::max, "The most that passes");
        for (const ResultKey& key : result_keys) params.add_to_table(key.name, key.type, key.help);
    }
};

} // namespace fovea::kernel
