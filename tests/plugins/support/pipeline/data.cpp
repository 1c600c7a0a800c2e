#include "io/csv_writer.hpp"
#include "tasks/images/image_loader.hpp"
#include "tests/harness/harness.hpp"

#include <algorithm>
#include <numeric>
#include <set>

using namespace fovea;
using pipeline::Data;

namespace {

Value greys(std::size_t count) {
    std::vector<double> levels(count);
    for (std::size_t i = 0; i < count; ++i) levels[i] = static_cast<double>(i) / 128;
    return Value::table({{"type", "greys"}, {"levels", levels}});
}

std::set<std::string> sample(int size, std::uint64_t seed, const Value& sample_seed = {}) {
    const Data data(harness::host(), greys(100).set("sample", size).set("sample_seed", sample_seed), seed);
    std::set<std::string> names;
    for (std::size_t i = 0; i < data.items().size(); ++i) {
        names.insert(data.items()[i].name);
        CHECK(data.load(i, {}).picture.view()(0, 0, 0) * 128 == std::stof(data.items()[i].name));
    }
    return names;
}

} // namespace

TEST_CASE("a sample depends on the seed and the names, and a larger one holds a smaller one") {
    CHECK(sample(10, 0).size() == 10);
    CHECK(sample(10, 0) != sample(10, 1));
    CHECK(std::ranges::includes(sample(30, 0), sample(10, 0)));
    CHECK(sample(500, 0).size() == 100);
}

TEST_CASE("sample_seed chooses the sample in the seed's place, and needs a sample") {
    CHECK(sample(10, 1, 7) == sample(10, 7));
    CHECK(sample(10, 1, 7) != sample(10, 1));
    CHECK(harness::refusal([] { Data(harness::host(), greys(3).set("sample_seed", 1), 0); }) ==
          harness::contains("no sample to draw"));
}

TEST_CASE("label_map merges labels in any letter case, and warns of one that no image has") {
    const Value table = greys(3).update(harness::toml(
        R"({labels = ["Mild", "severe", "none"], label_map = {mild = "dr", severe = "dr", odd = "dr"}})"));
    CHECK(Data(harness::host(), table, 0).labels() == std::map<std::string, std::size_t>{{"dr", 2}, {"none", 1}});
    CHECK(harness::log().find("labels that no image has: odd") != std::string::npos);
}

TEST_CASE("a reader hands images over in order, and can be dropped early") {
    const Data data(harness::host(), greys(60), 0);
    std::vector<std::size_t> indices(60);
    std::iota(indices.rbegin(), indices.rend(), 0);
    pipeline::ImageLoader loader(harness::host(), data, indices, imaging::Fit{{4, 4}}, 3);
    for (std::size_t i = 0; i < 40; ++i) CHECK(loader.next().picture.view()(2, 3, 3) * 128 == doctest::Approx(59 - i));
    CHECK_FALSE(loader.done());
}

TEST_CASE("CSV keeps 7 digits, quotes what it must, and keeps text from starting a formula") {
    files::CsvWriter csv({"a"});
    csv.row({1.0 / 3, -2e-9, undefined, 12345678901, "x,\"y\"", "=1+1", "-cmd", "@a", "-1"});
    CHECK(csv.text() == "a\n0.3333333,-2e-09,,12345678901,\"x,\"\"y\"\"\",'=1+1,'-cmd,'@a,\"-1\"\n");
}
