#include "tasks/identity/system.hpp"

#include "tasks/identity/behaviour.hpp"
#include "tests/harness/harness.hpp"

using namespace fovea;

namespace {

using Parts = std::vector<std::string>;

pipeline::System system_with(const std::string& keys) {
    const Value model = harness::toml("{outputs = 2, size = [224], hash = 'abc', mean = [0], std = [0.00392157]}");
    return pipeline::system_of(Value(model).update(harness::toml('{' + keys + '}')).as<ModelInfo>());
}

} // namespace

TEST_CASE("two spellings of one system hash alike") {
    const std::string spelt_out = "mean = [0, 0, 0], std = [0.003921568627], size = [224, 224], fit = 'stretch', "
                                  "interpolation = 'bilinear', resizer = 'pillow', crop = 1, output = 'logits', "
                                  "problem = 'multi-class', classes = ['0', '1'], about = 'ResNet'";
    CHECK(system_with("").hash() == system_with(spelt_out).hash());
    CHECK(system_with("filter = [{type = 'ben-graham', gain = 4}]").hash() ==
          system_with("filter = [{gain = 4.0, type = 'ben-graham', name = 'mine'}]").hash());
}

TEST_CASE("the parts in which two systems differ are named, with their keys") {
    const pipeline::System usual = system_with("");
    CHECK(differences(usual, system_with("hash = 'abd', mean = [0.5], crop = 0.875")) ==
          Parts{"weights", "preprocessing (crop, mean)"});
    CHECK(differences(usual, system_with("classes = ['1', '0']")) == Parts{"decision (classes)"});
    CHECK(usual.hash() != system_with("filter = [{type = 'laplacian'}]").hash());
    CHECK(differences(usual, system_with("hash = ''")).empty());
}

TEST_CASE("a quality check is the same whether an old or a new run recorded it") {
    const Value old = harness::toml(R"({model = {outputs = 2, size = [8], classes = ["gradable", "ungradable"]}, )"
                                    R"(description = "linear; 8x8; rejects above a probability of 0.25"})");
    const auto checked_by = [](const Value& record) {
        return pipeline::System{.quality = pipeline::quality_part(record)};
    };
    const Value now = Value(old).set("threshold", 0.25).set("gradable", Value::list({0}));
    CHECK(checked_by(old).hash() == checked_by(now).hash());
    CHECK(differences(checked_by(old), checked_by(Value(now).set("threshold", 0.5))) ==
          Parts{"quality check (threshold)"});
    CHECK(differences(checked_by(old), checked_by({})) == Parts{"quality check"});
}

TEST_CASE("outputs are the same within the rounding of their own precision and size") {
    const auto same = [](const std::vector<float>& then, const std::vector<float>& now) {
        return pipeline::same_outputs(then, now, 0);
    };
    CHECK(same({-7.3, 0.001}, {-7.30002, 0.00102}));
    CHECK_FALSE(same({4.1e-9}, {4.2e-9}));
    // Neighbours in bfloat16 are rounding, but float32 that has become bfloat16 is another model.
    CHECK(same({3.015625}, {3.03125}));
    CHECK_FALSE(same({3.0231}, {3.03125}));
}
