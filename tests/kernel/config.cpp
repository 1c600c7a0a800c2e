#include "kernel/core/config/config.hpp"
#include "kernel/core/config/overrides.hpp"
#include "kernel/core/config/toml.hpp"
#include "tests/harness/harness.hpp"

#include <fovea/random.hpp>

using namespace fovea;
using namespace fovea::kernel;
using harness::contains, harness::refusal, harness::toml;

namespace {

const std::string count = "[task]\ntype = \"count\"\n";

Config resolve(const harness::Scratch& scratch, const std::string& text,
               const std::vector<std::string>& overrides = {}) {
    Node written = read_toml(scratch.write("sub/test.toml", text));
    for (const std::string& each : overrides) apply_override(written, each);
    return resolve_config(written, Catalogue({harness::build_path("tests/lib")}), std::nullopt);
}

doctest::String fault(const std::string& text, const std::vector<std::string>& overrides = {}) {
    return refusal([&] { resolve({}, text, overrides); });
}

Value random_value(Random& random, int depth) {
    const std::vector<std::string> texts{"",         "plain", R"(a "quote" and a \)", "two\nlines\t", "眼底",
                                         "\x01\x7f", "a.b"};
    switch (random.below(depth < 3 ? 6 : 4)) {
    case 0: return static_cast<std::int64_t>(random.bits());
    case 1: return random.normal() * std::pow(10, random.uniform(-30, 30));
    case 2: return random.below(2) == 0;
    case 3: return texts[random.below(texts.size())];
    case 4: return Value::list({random_value(random, depth + 1), random_value(random, depth + 1)});
    default: return Value::table({{texts[random.below(texts.size())], random_value(random, depth + 1)}, {"k", 2.0}});
    }
}

} // namespace

TEST_CASE("defaults are filled in, and one table stands for a list of one") {
    const Config config = resolve({}, count + "[perturbation]\ntype = \"lift\"");
    CHECK(config.document["task"]["to"] == 3);
    CHECK(config.document["seed"] == 0);
    CHECK(config.document["perturbation"] == toml(R"([{type = "lift", strength = 0.1, smooth = true}])"));
}

TEST_CASE("a misspelt key, plugin, choice or section gives its line and the nearest match") {
    const std::string lift = count + "[[perturbation]]\ntype = \"lift\"\n";
    CHECK(fault(lift + "strenght = 1") == contains("test.toml:5: perturbation \"lift\" has no parameter \"strenght\"\n"
                                                   "did you mean \"strength\"? `fovea describe lift` lists them all"));
    CHECK(fault("\n[task]\ntype = \"cuont\"") ==
          contains("test.toml:3: there is no task \"cuont\"\ndid you mean \"count\"?"));
    CHECK(fault(count + "fail = \"thorw\"") == contains("did you mean \"throw\"?"));
    CHECK(fault(count + "[[perturbations]]") ==
          contains("test.toml:3: a config has no key \"perturbations\"\ndid you mean \"perturbation\"?"));
    CHECK(fault(count, {"task.pasue=1"}) == contains("task.pasue=1: task \"count\" has no parameter \"pasue\""));
}

TEST_CASE("a value of the wrong type or outside its range is refused") {
    CHECK(fault(count + "to = \"3\"") == contains("\"to\" of task \"count\" must be a number, not \"3\""));
    CHECK(fault(count + "to = 2.5") == contains("must be a whole number"));
    CHECK(fault(count + "to = 0") == contains("must be from 1 to 100000, not 0"));
    CHECK(fault(count + "pause = 99999999999") == contains("must be nearer to 0"));
    CHECK(fault(count + "to = nan") == contains("must be a number"));
    CHECK(fault(count + "perturbation = 1") == contains("belongs at the top of the config"));
    CHECK(fault(count + "[[require]]\nfigure = \"sum\"") == contains("needs `min` or `max`"));
    CHECK(fault("[.task]") == contains("test.toml:1: "));
    CHECK(fault("seed = 1") == contains("needs a [task]"));
}

TEST_CASE("each value of a sweep is checked") {
    const std::string lift = count + "[[perturbation]]\ntype = \"lift\"\n";
    CHECK(resolve({}, lift + "strength = [1, 0.5]").document["perturbation"].at(0)["strength"] == toml("[1.0, 0.5]"));
    CHECK(fault(lift + "strength = [1, -2]") == contains("must be at least 0, not -2"));
    CHECK(fault(lift + "strength = []") == contains("needs \"strength\""));
}

TEST_CASE("paths in the file start from the file, and those in overrides from the working directory") {
    const harness::Scratch scratch;
    CHECK(resolve(scratch, count + "file = \"../a/./b/\"").task["file"] == (scratch / "a/b").string());
    CHECK(resolve(scratch, count, {"task.file=2024"}).task["file"] ==
          (std::filesystem::current_path() / "2024").string());
    CHECK(resolve(scratch, count, {"task.file=hf://a/b@c"}).task["file"] == "hf://a/b@c");
}

TEST_CASE("overrides reach into lists, add to them, and keep text as typed") {
    const std::string two = count + "[[perturbation]]\ntype = \"lift\"\n[[perturbation]]\ntype = \"lift\"\n";
    const Config config =
        resolve({}, two, {"perturbation.1.strength=[0.2, 0.3]", "perturbation.2.type=lift", "task.write=1.10"});
    CHECK(config.task["perturbation"].at(0)["strength"] == 0.1);
    CHECK(config.task["perturbation"].at(1)["strength"] == toml("[0.2, 0.3]"));
    CHECK(config.task["perturbation"].size() == 3);
    CHECK(config.task["write"] == "1.10");
    CHECK(resolve({}, count, {"perturbation.0.type=lift", "perturbation.strength=2"})
              .task["perturbation"]
              .at(0)["strength"] == 2);
    CHECK(fault(two, {"perturbation.strength=1"}) == contains("say which one by its number"));
    CHECK(fault(two, {"perturbation.7.strength=1"}) == contains("no place in this list of 2"));
    CHECK(fault(two, {"strength"}) == contains("key=value"));
}

TEST_CASE("a config saved on Windows reads the same, or the message names the cause") {
    CHECK(resolve({}, "\xef\xbb\xbf[task]\r\ntype = \"count\"\r\nto = 7\r\n").task["to"] == 7);
    CHECK(fault(std::string("\xff\xfe[\0t\0", 6)) == contains("UTF-16"));
    CHECK(fault(count + "write = \"caf\xe9\"") == contains("not in UTF-8"));
    CHECK(fault(count + "write = “a”") == contains("straight quotes"));
    CHECK(fault(count + "file = \"C:\\data\\x\"") == contains("forward slashes"));
    CHECK(fault(count + "to = 0,5") == contains("decimal with a point"));
}

TEST_CASE("a config past 1 MB or 32 levels is refused") {
    CHECK(fault(count + '#' + std::string(1 << 20, 'x')) == contains("at most 1 MB"));
    CHECK(fault("a = " + std::string(40, '[') + std::string(40, ']')) == contains("32 levels"));
    std::string key;
    for (int i = 0; i < 100'000; ++i) key += "a.";
    CHECK(fault(key + "a = 1") == contains("32 levels"));
    std::string quoted;
    for (int i = 0; i < 50'000; ++i) quoted += R"("\",#".',='.)";
    CHECK(fault("b = '''it's''''\n" + quoted + "a = 1") == contains("32 levels"));
}

TEST_CASE("the dots in text, numbers and comments are no levels") {
    const std::string dots(2000, '.');
    std::string list = "[";
    for (int i = 0; i < 2000; ++i) list += "\"a.png\", 0.5, ";
    list += "'" + dots + R"(', """)" + '\n' + dots + R"("""])";
    CHECK(resolve({}, count + "nested = " + list + " #" + dots).task["nested"].size() == 4002);
    CHECK(resolve({}, count, {"task.nested=" + list}).task["nested"].size() == 4002);
}

TEST_CASE("any table survives being written as TOML and read again") {
    const harness::Scratch scratch;
    Random random(1);
    for (int i = 0; i < 200; ++i) {
        const Value table = Value::table({{"a", random_value(random, 0)}, {"b", random_value(random, 0)}});
        CHECK(first_difference(read_toml(scratch.write("t.toml", write_toml(table))).plain(), table).value_or("") ==
              "");
    }
}
