#include "tests/harness/harness.hpp"

#include <fovea/params.hpp>
#include <fovea/perturbation.hpp>
#include <fovea/random.hpp>

using namespace fovea;
using harness::toml;

namespace {

struct Lens {
    double power = 1.5;

    static void declare(Params<Lens>& params) { params.add("power", &Lens::power, "Dioptres").range(-20, 20); }
};

struct Camera {
    std::string maker;
    std::optional<Range> field;
    std::vector<Lens> lenses;
    std::map<std::string, int> counts;

    static void declare(Params<Camera>& params) {
        params.add("maker", &Camera::maker, "Who built it").required();
        params.add("field", &Camera::field, "Degrees");
        params.add("lenses", &Camera::lenses, "Front to back");
        params.add("counts", &Camera::counts, "By eye");
    }
};

} // namespace

TEST_CASE("a value crosses the C boundary unchanged, in order") {
    Value value = toml(R"({z = [1, 2.5, true, [], {}], a = {text = "眼"}})");
    value.set("bytes", std::string("a\0b", 3)).set("nothing", {});
    CHECK(detail::copy(*detail::Borrowed(value).get()) == value);
    CHECK(value.keys() == std::vector<std::string>{"z", "a", "bytes", "nothing"});
}

TEST_CASE("a missing entry is null, and a wrong type throws") {
    const Value value = toml("{count = 3}");
    CHECK(value["absent"]["deeper"].value_or(7) == 7);
    CHECK(std::isnan(value["absent"].number()));
    CHECK(value["count"].as<double>() == 3);
    CHECK_THROWS_AS(value["count"].text(), Error);
    CHECK_THROWS_AS(value["count"].as<bool>(), Error);
}

TEST_CASE("each kind of exception crosses the boundary as its status, and comes back as itself") {
    const auto across = [](const std::function<void()>& body) {
        detail::call(nullptr, [&](const fovea_reply* reply) { return detail::guard(reply, body); });
    };
    CHECK_THROWS_WITH_AS(across([] { throw InputError("mend it"); }), "mend it", InputError);
    CHECK_THROWS_AS(across([] { throw Cancelled(); }), Cancelled);
    CHECK_THROWS_WITH_AS(across([] { throw std::range_error("too far"); }), "too far", Error);
}

TEST_CASE("one declaration gives both the manifest and the reader") {
    const Params<Camera> params = detail::params_of<Camera>();
    const Value declared = params.to_value()["parameters"];
    CHECK(declared.at(0)["required"] == true);
    CHECK(declared.at(1)["type"] == "range");
    CHECK(declared.at(2)["of"]["parameters"].at(0) ==
          toml(R"({name = "power", help = "Dioptres", default = 1.5, type = "number", min = -20, max = 20})"));

    const Camera camera =
        params.read(toml(R"({maker = "x", field = [30, 45], lenses = [{}, {power = 3}], counts = {left = 2}})"));
    CHECK(camera.field->high == 45);
    CHECK(camera.lenses.at(0).power == 1.5);
    CHECK(camera.lenses.at(1).power == 3);
    CHECK(camera.counts.at("left") == 2);
}

TEST_CASE("the unit cube spans a box's free parameters, ends included") {
    const Box box{{"a", 0.1, 0.7}, {"fixed", 2, 2}, {"b", -1, 1}};
    CHECK(dimensions(box) == 2);
    CHECK(theta_at(box, std::array{1.0, 0.25}) == std::vector{0.7, 2.0, -0.5});
}

TEST_CASE("Random gives the published SplitMix64 sequence") {
    Random random(1234567);
    CHECK(random.bits() == 6457827717110365317U);
    CHECK(random.bits() == 3203168211198807973U);
    CHECK(seed_for(0, "ab") != seed_for(0, "ba"));
}
