// The core, used as a library: no process is started, and nothing is printed.
#include "kernel/core/run/experiment.hpp"
#include "tests/harness/harness.hpp"

#include <fovea/stored_run.hpp>

#include <future>

using namespace fovea;
using namespace fovea::kernel;
using harness::contains;

namespace {

/// Asks its run to stop once so much is done.
struct Stopper : Observer {
    void note(const std::string& /*message*/) override {}
    void warn(const std::string& /*message*/) override {}
    void error(const std::string& /*message*/) override {}
    void progress(const std::string& /*unit*/, std::int64_t done, std::int64_t /*total*/,
                  const std::string& /*note*/) override {
        if (done == stop_at) source.request_stop();
    }

    std::int64_t stop_at = -1;
    std::stop_source source;
};

/// Adds the numbers from 1 to 10.
Outcome count(const std::filesystem::path& folder, std::int64_t stop_at = -1) {
    const Catalogue catalogue({harness::build_path("tests/lib")});
    const Value config = harness::toml("{task = {type = 'count', to = 10}, require = {figure = 'sum', max = 50}}");
    Stopper observer;
    observer.stop_at = stop_at;
    return run_experiment(catalogue, {Node::of(config, {}), folder}, observer, observer.source.get_token());
}

} // namespace

TEST_CASE("a config goes in, and an outcome comes out with its gates judged") {
    const harness::Scratch scratch;
    const Outcome outcome = count(scratch / "run");
    CHECK(outcome.complete);
    CHECK(outcome.summary["sum"] == 55);
    CHECK(outcome.misses == std::vector<std::string>{"sum is 55, above the allowed 50"});
}

TEST_CASE("a stop token ends its own run and no other, and that run resumes") {
    const harness::Scratch scratch;
    auto other = std::async(std::launch::async, [&] { return count(scratch / "other"); });
    const Outcome stopped = count(scratch / "stopped", 3);
    CHECK_FALSE(stopped.complete);
    CHECK(stopped.misses.empty());
    CHECK(stopped.summary["sum"].as<int>() < 55);
    CHECK(other.get().summary["sum"] == 55);
    CHECK(harness::refusal([&] { StoredRun(harness::host(), scratch / "stopped"); }) == contains("is not finished"));
    CHECK(count(scratch / "stopped").summary["sum"] == 55);
}

TEST_CASE("a plugin can read another run, but not write to it") {
    const harness::Scratch scratch;
    count(scratch / "run");
    const StoredRun stored(harness::host(), scratch / "run");
    CHECK(stored.config()["task"]["to"] == 10);
    CHECK(stored.summary()["sum"] == 55);
    int records = 0;
    stored.records().each("", [&](const Value&) { ++records; });
    CHECK(records >= 10);
    CHECK_THROWS_WITH(stored.records().append("key", 1), contains("can only be read"));
    CHECK_THROWS_WITH(stored.records().write("file", ""), contains("can only be read"));

    CHECK(StoredRun::config_in(harness::host(), scratch.folder()).is_null());
    CHECK(harness::refusal([&] { StoredRun(harness::host(), scratch.folder()); }) == contains("holds no run"));
}
