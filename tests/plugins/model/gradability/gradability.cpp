#include "imaging/decoders.hpp"
#include "io/bytes.hpp"
#include "tests/harness/harness.hpp"

#include <fovea/model.hpp>
#include <fovea/random.hpp>

#include <algorithm>

using namespace fovea;
using harness::contains;

namespace {

constexpr int side = 224;

struct Check {
    Model model{harness::host(), harness::toml(R"({type = "gradability"})")};
    /// The quick start's photograph, which the model was not fitted to.
    Picture eye = read("configs/quickstart/images/normal/retina.jpg");

    static Picture read(const std::string& name) {
        const imaging::Fit fit{{side, side}, "fundus"};
        return imaging::Decoders(harness::host())
            .decode(files::read_bytes(harness::source_path(name)), name, fit)
            .picture;
    }

    static Picture painted(const std::function<double(int channel, int y, int x)>& value) {
        Picture picture({side, side});
        for (int c = 0; c < 3; ++c)
            for (int y = 0; y < side; ++y)
                for (int x = 0; x < side; ++x)
                    picture.view()(c, y, x) = static_cast<float>(std::clamp(value(c, y, x), 0.0, 1.0));
        return picture;
    }

    float pixel(int c, int y, int x) const {
        return eye.view()(c, std::clamp(y, 0, side - 1), std::clamp(x, 0, side - 1));
    }

    Picture scaled(double gain) const {
        return painted([&](int c, int y, int x) { return gain * pixel(c, y, x); });
    }

    double log_odds(const Picture& picture) const {
        std::array<float, 2> outputs{};
        model.forward({picture.view().data, 1, side, side}, outputs);
        return outputs[1] - outputs[0];
    }

    std::string answer(const Picture& picture) const {
        return log_odds(picture) > 0 ? model.reason(picture) : "gradable";
    }
};

bool in_disc(int y, int x) {
    return std::hypot(y - side / 2, x - side / 2) < side / 2.0;
}

} // namespace

TEST_CASE_FIXTURE(Check, "a good photograph passes, also darker, lighter, on white or mirrored") {
    CHECK(model.info().classes == std::vector<std::string>{"gradable", "ungradable"});
    for (const double gain : {0.6, 1.0, 1.2}) CHECK(answer(scaled(gain)) == "gradable");
    CHECK(answer(painted([&](int c, int y, int x) { return in_disc(y, x) ? pixel(c, y, x) : 1; })) == "gradable");
    const Picture mirrored = painted([&](int c, int y, int x) { return pixel(c, y, side - 1 - x); });
    CHECK(log_odds(mirrored) == doctest::Approx(log_odds(eye)).epsilon(1e-3));
}

TEST_CASE_FIXTURE(Check, "a spoiled photograph is rejected, and the reason names the fault") {
    CHECK(answer(scaled(0.1)) == "dark");
    const Picture blurred = painted([&](int c, int y, int x) {
        double sum = 0;
        for (int i = 0; i < 81; ++i) sum += pixel(c, y + i / 9 - 4, x + i % 9 - 4);
        return sum / 81;
    });
    CHECK(answer(blurred) == "blurred");
    const auto veiled = [&](double veil) {
        return painted([&](int c, int y, int x) {
            return pixel(c, y, x) + (in_disc(y, x) ? veil * std::clamp((x - 110) / 70.0, 0.0, 1.0) : 0);
        });
    };
    CHECK(answer(veiled(0.7)) == "glare");
    // What is burnt to white must not pass for a white surround.
    for (const double veil : {0.8, 1.0, 3.0}) CHECK(log_odds(veiled(veil)) > log_odds(veiled(0.7)));
    CHECK(answer(painted([&](int c, int y, int x) { return x < side / 2 ? pixel(c, y, x) : 0; })) == "off centre");
}

TEST_CASE_FIXTURE(Check, "a photograph whose channels are swapped, or grey, has the wrong colours") {
    std::array order{0, 1, 2};
    const auto mixed = [&] { return painted([&](int c, int y, int x) { return pixel(order.at(c), y, x); }); };
    while (std::ranges::next_permutation(order).found) CHECK(answer(mixed()) == "wrong colours");
    order = {1, 1, 1};
    CHECK(answer(mixed()) == "wrong colours");
}

TEST_CASE_FIXTURE(Check, "a photograph that was shrunk and enlarged in blocks is rejected") {
    const auto in_blocks = [&](int block) {
        return painted([&](int c, int y, int x) { return pixel(c, y - y % block, x - x % block); });
    };
    CHECK(answer(in_blocks(2)) == "gradable");
    CHECK(answer(in_blocks(5)) == "blocky");
    for (const int block : {4, 7, 8, 14, 28}) CHECK(answer(in_blocks(block)) != "gradable");
}

TEST_CASE_FIXTURE(Check, "a photograph that has lost all but a few levels is rejected") {
    CHECK(answer(painted([&](int c, int y, int x) { return std::round(8 * pixel(c, y, x)) / 8; })) != "gradable");
}

TEST_CASE_FIXTURE(Check, "a blank, noisy or featureless frame is no eye") {
    const std::array orange{0.7, 0.35, 0.15};
    for (const double grey : {0.0, 0.5, 1.0}) CHECK(answer(painted([&](int, int, int) { return grey; })) == "no eye");
    Random random(1);
    CHECK(answer(painted([&](int, int, int) { return random.uniform(); })) == "no eye");
    for (const double noise : {0.0, 0.02, 0.1, 0.4})
        CHECK(answer(painted([&](int c, int y, int x) {
                  return in_disc(y, x) ? orange.at(c) + noise * (random.uniform() - 0.5) : 0;
              })) == "no eye");
}

TEST_CASE_FIXTURE(Check, "a page with eyes on it is no eye") {
    CHECK(answer(read("docs/report.jpg")) != "gradable");
}

TEST_CASE_FIXTURE(Check, "the output does not jump as the light fades") {
    double before = log_odds(scaled(0.3));
    for (int percent = 31; percent <= 50; ++percent) {
        const double now = log_odds(scaled(percent / 100.0));
        CHECK(std::abs(now - before) < 0.3);
        before = now;
    }
}

TEST_CASE("keys that gradability cannot obey are refused") {
    for (const std::string key : {"size = [512]", "mean = [0.5]", "std = [0.2]", "output = \"score\""})
        CHECK(harness::refusal([&] {
                  Model(harness::host(), harness::toml("{type = \"gradability\", " + key + '}'));
              }) == contains("leave out \"" + key.substr(0, key.find(' '))));
}
