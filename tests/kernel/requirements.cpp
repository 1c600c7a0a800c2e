#include "kernel/core/run/gates.hpp"
#include "tests/harness/program.hpp"

using namespace fovea;
using harness::contains;

namespace {

doctest::String misses(const std::string& requirement) {
    const Value summary = harness::toml(R"({images = 9, results = [
        {perturbation = "geometric", strength = 0.05, accuracy = 0.6, rate = nan, sources = {a = {accuracy = 0.1}}},
        {perturbation = "geometric", strength = 0.1, accuracy = 0.3, rate = nan, audit = {overturned = 1}},
        {perturbation = "illumination#2", strength = 0.1, accuracy = 0.8, rate = nan}]})");
    const auto parsed = detail::params_of<kernel::Requirement>().read(harness::toml(requirement));
    std::string text;
    for (const std::string& line : kernel::misses_of(kernel::judge_requirements({parsed}, summary))) text += line + ';';
    return text.c_str();
}

} // namespace

TEST_CASE("a requirement must hold for every result that it selects, and its limit counts as met") {
    CHECK(misses(R"({figure = "accuracy", min = 0.3, max = 0.8})") == "");
    CHECK(misses(R"({figure = "accuracy", min = 0.5})") ==
          "accuracy for geometric 0.1 is 0.3, below the required 0.5;");
    CHECK(misses(R"({figure = "accuracy", max = 0.7})") ==
          "accuracy for illumination#2 0.1 is 0.8, above the allowed 0.7;");
    CHECK(misses(R"({figure = "accuracy", min = 0.5, perturbation = "illumination"})") == "");
    CHECK(misses(R"({figure = "accuracy", min = 0.5, strength = 0.05})") == "");
    CHECK(misses(R"({figure = "accuracy", min = 0.5, strength = 0.05, source = "a"})") ==
          contains("in a is 0.1, below"));
}

TEST_CASE("a figure may stand at the top of the summary, or in a nested table") {
    CHECK(misses(R"({figure = "images", min = 10})") == "images is 9, below the required 10;");
    CHECK(misses(R"({figure = "audit.overturned", max = 0, perturbation = "geometric", strength = 0.1})") ==
          contains("is 1, above"));
}

TEST_CASE("an undefined or unknown figure misses, and so does a gate that selects nothing") {
    CHECK(misses(R"({figure = "rate", max = 1})") == contains("is undefined"));
    CHECK(misses(R"({figure = "acuracy", min = 0})") == contains("did you mean \"accuracy\"?"));
    CHECK(misses(R"({figure = "accuracy", min = 0, source = "b"})") == contains("no image has that source"));
    CHECK(misses(R"({figure = "accuracy", min = 0, perturbation = "haze"})") == contains("selects no result"));
}

TEST_CASE("a figure that the task does not declare is refused before any work") {
    const harness::Scratch scratch;
    scratch.write("mine/survey.so", "");
    scratch.write("mine/survey.json", R"({"kind": "task", "name": "survey", "figures": ["accuracy", "audit"]})");
    const auto fovea = [&](const std::string& figure, std::vector<std::string> words) {
        scratch.write("gates.toml", "task.type = 'survey'\n[[require]]\nfigure = 'accuracy'\nmin = 0\n"
                                    "[[require]]\nmin = 0\nfigure = '" +
                                        figure + "'");
        words.insert(words.end(), {"gates.toml", "--plugin-dir", "mine"});
        return harness::run_fovea(scratch, words);
    };
    CHECK(fovea("audit.overturned", {"check", "--no-data"}).status == 0);
    CHECK(fovea("timing.seconds", {"check", "--no-data"}).status == 0);
    CHECK(fovea("adit.overturned", {"check", "--no-data"}).err == contains("did you mean \"audit\"?"));
    const harness::Result refused = fovea("acuracy", {"run"});
    CHECK(refused.status == 2);
    CHECK(refused.err == contains("gates.toml:7: task \"survey\" has no figure \"acuracy\""));
    CHECK_FALSE(exists(scratch / "runs"));
}
