#include "tiny.hpp"

#include <algorithm>
#include <set>

using namespace harness;

namespace {

using Names = std::set<std::string>;

Names in_part(const path& run, const std::string& part) {
    const auto names = read_json(run / "split.json")["parts"][part].as<std::vector<std::string>>();
    return {names.begin(), names.end()};
}

/// A plain picture that no other level gives.
std::string grey(int level) {
    return "P6 16 16 255\n" + std::string(768, static_cast<char>(level));
}

} // namespace

TEST_CASE("the split has its shares in every class and source, and keeps patients together") {
    const Scratch scratch;
    weights_after(scratch, {"data.count=240"});
    std::map<std::string, std::map<std::string, int>> strata;
    std::map<std::string, Names> parts_of_patient;
    for (const auto& row : read_csv(scratch / "out/images.csv").rows) {
        ++strata[row.at("label") + row.at("source")][row.at("part")];
        parts_of_patient[row.at("group")].insert(row.at("part"));
        CHECK((row.at("trained_on") == "1") == (row.at("part") == "train" && row.at("label") == "normal"));
        CHECK(row.at("score").empty() == (row.at("part") != "validation"));
    }
    REQUIRE(strata.size() == 6);
    for (const auto& [stratum, counts] : strata) // 40 eyes each
        CHECK(counts == std::map<std::string, int>{{"train", 28}, {"validation", 6}, {"test", 6}});
    for (const auto& [patient, parts] : parts_of_patient) CHECK(parts.size() == 1);
}

TEST_CASE("two clinics that each number their patients from 0 are split one by one") {
    const Scratch scratch;
    for (int i = 0; i < 80; ++i)
        scratch.write(std::string(i < 40 ? "eyes/north/" : "eyes/south/") + std::to_string(i % 40 / 2) +
                          (i % 2 == 0 ? "_left.ppm" : "_right.ppm"),
                      grey(40 + i));
    weights_after(scratch, {R"(data={path = "eyes", labelled = false, pattern = "{source}/*"})", "decision={}"});
    std::map<std::string, Names> of_patient;
    std::map<std::string, Names> of_number;
    for (const auto& row : read_csv(scratch / "out/images.csv").rows) {
        of_patient[row.at("source") + row.at("group")].insert(row.at("part"));
        of_number[row.at("group")].insert(row.at("part"));
    }
    const auto is_parted = [](const auto& entry) { return entry.second.size() > 1; };
    CHECK(of_patient.size() == 40);
    CHECK(std::ranges::none_of(of_patient, is_parted));
    CHECK(std::ranges::any_of(of_number, is_parted));
}

TEST_CASE("a run without a listing's format keeps its sample and split, also under the user's own config") {
    const Scratch scratch;
    for (int i = 0; i < 24; ++i)
        scratch.write("eyes/" + std::to_string(i / 2) + (i % 2 == 0 ? "_left.ppm" : "_right.ppm"), grey(40 + i));
    const std::string data = R"(data={path = "eyes", sample = 15})";
    weights_after(scratch, {data, "decision={}", "data.listing_format=1"});
    const std::string split = read(scratch / "out/split.json");
    const std::string line = "listing_format = 1\n";
    std::string stored = read(scratch / "out/config.toml");
    scratch.write("out/config.toml", stored.erase(stored.find(line), line.size()));
    for (int attempt = 0; attempt < 2; ++attempt) {
        weights_after(scratch, {data, "decision={}"});
        CHECK(read(scratch / "out/split.json") == split);
        CHECK(read_csv(scratch / "out/images.csv").rows.size() == 15);
    }
    weights_after(scratch, {data, "decision={}", "--fresh"});
    CHECK(read_csv(scratch / "out/images.csv").rows.size() == 16);
}

TEST_CASE("another seed gives another split") {
    const Scratch scratch;
    weights_after(scratch, {"data.count=120"});
    const Names first = in_part(scratch / "out", "test");
    weights_after(scratch, {"data.count=120", "seed=1", "--fresh"});
    CHECK(in_part(scratch / "out", "test") != first);
}

TEST_CASE("copies of a photograph stay together, an unreadable one is listed, and the test part moves nothing") {
    const Scratch scratch;
    for (int i = 0; i < 20; ++i) scratch.write("eyes/" + std::to_string(i) + ".ppm", grey(40 + i / 2));
    scratch.write("eyes/broken.png", "");
    const std::vector<std::string> keys{R"(data={path = "eyes", on_error = "skip"})", "decision={}", "--fresh"};
    const std::string weights = weights_after(scratch, keys);
    const std::string config = read(scratch / "out/model/config.json");
    CHECK(read_csv(scratch / "out/skipped.csv").rows.at(0).at("image") == "broken.png");
    const Names test = in_part(scratch / "out", "test");
    REQUIRE(!test.empty());
    for (const std::string& name : test) {
        CHECK(test.contains(std::to_string(std::stoi(name) ^ 1) + ".ppm"));
        scratch.write("eyes/" + name, grey(200 + std::stoi(name) / 2));
    }
    CHECK(run_config(scratch, tiny, {keys[0], keys[1]}).err == contains("has changed since"));
    CHECK((weights_after(scratch, keys) == weights));
    CHECK(read(scratch / "out/model/config.json") == config);
}

TEST_CASE("the folds' test parts hold every image once") {
    const Scratch scratch;
    REQUIRE(run_config(scratch, tiny, {"task.folds=3"}).status == 0);
    const fovea::Value summary = read_json(scratch / "out/summary.json");
    Names all;
    double mean = 0;
    for (int fold = 0; fold < 3; ++fold) {
        const path run = scratch / ("out/fold-" + std::to_string(fold));
        CHECK(in_part(run, "test").size() == 8);
        all.merge(in_part(run, "test"));
        mean += read_json(run / "summary.json")["test"]["auc"].number() / 3;
    }
    CHECK(all.size() == 24);
    CHECK(summary["auc"].number() == doctest::Approx(mean));
    CHECK(run_config(scratch, tiny, {"task.folds=13", "--fresh"}).err ==
          contains("12 patients are too few for 13 folds"));
}

TEST_CASE("data.split gives another task the images of a part, and no others") {
    const Scratch scratch;
    weights_after(scratch);
    std::filesystem::rename(scratch / "out", scratch / "trained");
    const std::string predict = R"(
task.type = "predict"
data = { type = "phantom", count = 30, size = 16, split = { run = "trained", part = "test" } }
model.weights = "trained/model"
)";
    REQUIRE(run_config(scratch, predict).status == 0);
    Names predicted;
    for (const auto& row : read_csv(scratch / "out/images.csv").rows) predicted.insert(row.at("image"));
    CHECK(predicted == in_part(scratch / "trained", "test"));
    CHECK(run_config(scratch, predict, {"data.count=2"}).err == contains("of the split in"));
    CHECK(run_config(scratch, predict, {"data.split.run=."}).err == contains("holds no split"));
}
