#pragma once

#include "tests/harness/program.hpp"

/// A model that refers a grey g above 0.5, by a margin of 10 g - 5, and a check that rejects one below 0.2.
struct Greys {
    static constexpr const char* model = R"(
        model = { type = "linear", classes = ["clear", "refer"] }
        decision.healthy = ["clear"]
        data.type = "greys"
    )";
    static constexpr const char* check = R"(
        quality = { type = "linear", slopes = [0, -20], biases = [0, 4], classes = ["gradable", "ungradable"] }
    )";

    harness::Scratch scratch;

    harness::Result attempt(const std::string& config, const std::vector<std::string>& overrides = {}) const {
        return harness::run_config(scratch, model + config, overrides);
    }

    fovea::Value summary_of(const std::string& config, std::vector<std::string> overrides = {}) const {
        overrides.emplace_back("--fresh");
        const harness::Result result = attempt(config, overrides);
        REQUIRE_MESSAGE(result.status == 0, result.err);
        return harness::read_json(scratch / "out/summary.json");
    }

    /// The cells of one column, with a comma after each.
    std::string column(const std::string& name, const std::string& file = "images.csv") const {
        std::string cells;
        for (const auto& row : harness::read_csv(scratch / "out" / file).rows) cells += row.at(name) + ',';
        return cells;
    }

    doctest::String report() const { return harness::read(scratch / "out/report.html").c_str(); }
};
