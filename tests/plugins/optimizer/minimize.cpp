// The task that shows an optimizer at work, run as a user runs it.
#include "tests/harness/program.hpp"

#include <cmath>

using namespace harness;

namespace {

std::string config(const std::string& function, const std::string& optimizer) {
    return "[task]\ntype = \"minimize\"\nfunction = \"" + function + "\"\n[optimizer]\n" + optimizer + "\n";
}

} // namespace

TEST_CASE("the trace has a row a query, a best value that never rises, and a bound below it") {
    const Scratch scratch;
    REQUIRE(run_config(scratch, config("branin", "type = \"direct-lsr\"\nmax_depth = 20\nmax_queries = 300")).status ==
            0);
    const Csv trace = read_csv(scratch / "out/trace.csv");
    CHECK(trace.header == std::vector<std::string>{"query", "value", "best", "lower_bound"});
    REQUIRE(trace.rows.size() == 300);
    // Branin's function at (2.5, 7.5), the centre of its box.
    CHECK(std::stod(trace.rows[0].at("value")) == doctest::Approx(24.129964));
    CHECK(trace.rows[0].at("lower_bound").empty());

    double best = fovea::undefined;
    for (const auto& row : trace.rows) {
        best = std::fmin(best, std::stod(row.at("value")));
        CHECK(std::stod(row.at("best")) == best);
        if (!row.at("lower_bound").empty()) CHECK(std::stod(row.at("lower_bound")) <= best);
    }
    const fovea::Value summary = read_json(scratch / "out/summary.json");
    CHECK(summary["best"].number() == doctest::Approx(0.397887).epsilon(1e-4));
    CHECK(summary["lower_bound"].number() == doctest::Approx(std::stod(trace.rows.back().at("lower_bound"))));
    CHECK(summary["queries_to_minimum"].number() < 300);
}

TEST_CASE("the report draws samples and cells in one or two dimensions only") {
    const auto report = [](const std::string& function) {
        const Scratch scratch;
        REQUIRE(run_config(scratch, config(function, "max_queries = 60")).status == 0);
        return doctest::String(read(scratch / "out/report.html").c_str());
    };
    CHECK(report("sine-product") == contains("Samples and cells"));
    CHECK(report("shubert") == contains("Samples and cells"));
    const doctest::String solid = report("schwefel3");
    CHECK(solid == contains("Best value against queries"));
    CHECK(solid != contains("Samples and cells"));
}

TEST_CASE("the seed reaches the optimizer") {
    const auto trace = [](const std::string& seed) {
        const Scratch scratch;
        REQUIRE(run_config(scratch, config("branin", "type = \"random\"\nmax_queries = 5"), {seed}).status == 0);
        return read(scratch / "out/trace.csv");
    };
    CHECK(trace("seed=1") == trace("seed=1"));
    CHECK(trace("seed=1") != trace("seed=2"));
}

TEST_CASE("an unknown function is refused, with the nearest name") {
    const Scratch scratch;
    const Result result = run_config(scratch, config("brannin", ""));
    CHECK(result.status == 2);
    CHECK(result.err == contains("\"branin\""));
}
