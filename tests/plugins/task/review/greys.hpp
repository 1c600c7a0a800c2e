// A robustness run whose every worst case is known in closed form, and its review.
#pragma once

#include "imaging/encode.hpp"
#include "io/base64.hpp"
#include "io/json.hpp"
#include "tests/harness/program.hpp"

#include <algorithm>

/// The model calls a photograph "dr" if it is lighter than 0.5, so the worst case of a grey is 1 -+ strength times it.
/// Strength 0.1 breaks 0.48 and 0.52, strength 0.25 breaks 0.6 too, and 0.7 is wrong as taken.
struct Greys {
    using Value = fovea::Value;

    Greys() {
        for (const auto& [name, level] : {std::pair{"dr/secret-a", 0.52F},
                                          {"dr/secret-b", 0.6F},
                                          {"dr/secret-c", 0.88F},
                                          {"normal/secret-d", 0.48F},
                                          {"normal/secret-e", 0.32F},
                                          {"normal/secret-f", 0.7F}})
            scratch.write(std::string("photos/") + name + ".png", fovea::imaging::encode_png16(grey(level, 20)));
        scratch.write("model.linear", "weights");
        scratch.write("source.toml", R"(
            task = { type = "robustness", stop = "budget", pictures = 0 }
            data = { type = "folder", path = "photos" }
            model = { weights = "model.linear", classes = ["normal", "dr"] }
            perturbation = { type = "illumination", strength = [0.25, 0.1] }
            optimizer = { type = "direct-lsr", max_queries = 20 })");
        scratch.write("review.toml", R"(task = { type = "review", run = "source" })");
        succeed({"run", "source.toml", "--out", "source"});
    }

    static fovea::Picture grey(float level, int side) {
        fovea::Picture picture({side, side});
        std::ranges::fill(picture.view().values(), level);
        return picture;
    }

    /// As the page holds it, at the model's size.
    static std::string url_of(float level) {
        return "data:image/png;base64," + fovea::files::base64(fovea::imaging::encode_png8(grey(level, 8)));
    }

    harness::Result succeed(const std::vector<std::string>& words) const {
        harness::Result result = harness::run_fovea(scratch, words);
        REQUIRE_MESSAGE(result.status == 0, result.err);
        return result;
    }

    static std::vector<std::string> review(std::vector<std::string> keys) {
        keys.insert(keys.begin(), {"run", "review.toml", "--out", "out", "--fresh"});
        return keys;
    }

    doctest::String refusal(const std::vector<std::string>& keys = {}) const {
        const harness::Result result = harness::run_fovea(scratch, review(keys));
        CHECK(result.status == 2);
        return result.err;
    }

    /// The data inside review.html.
    Value page(const std::vector<std::string>& keys = {}) const {
        succeed(review(keys));
        const std::string html = harness::read(scratch / "out/review.html");
        const std::size_t start = html.find('{', html.find(R"(id="data")"));
        return fovea::files::parse_json(html.substr(start, html.find("</script>") - start), "review.html");
    }

    static Value case_of(const Value& page, float level) {
        for (const Value& each : page["cases"].items())
            if (each["pictures"].at(0) == url_of(level)) return each;
        return {};
    }

    harness::Scratch scratch;
};
