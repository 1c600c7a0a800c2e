// A label table of grey photographs, and a model whose log odds of disease are (grey - cut) / 10 for a grey in 0..100.
// So every figure can be worked out by hand, and lifting the grey by up to 10 turns the answers within 10 of the cut.
#pragma once

#include "tests/harness/program.hpp"

#include <fmt/format.h>

struct Clinic : harness::Scratch {
    using Value = fovea::Value;
    using Words = std::vector<std::string>;

    /// One patient's photographs: a grey is diseased if it is written with a minus. `more` are further cells.
    void add(const std::vector<int>& greys, const std::string& more = "f,40") {
        ++patients;
        for (std::size_t i = 0; i < greys.size(); ++i) {
            const std::string name = fmt::format("{}_{}{}", patients, i % 2 == 0 ? "left" : "right", i / 2);
            // The comment makes each file unlike the others.
            write("photos/" + name + ".pgm", fmt::format("P2\n# {}\n1 1\n100\n{}\n", name, std::abs(greys[i])));
            rows += fmt::format("{},{},{},{}\n", name, greys[i] < 0 ? "dr" : "normal", patients, more);
        }
    }

    void add_many(int count, const std::vector<int>& greys, const std::string& more = "f,40") {
        for (int i = 0; i < count; ++i) add(greys, more);
    }

    static std::string cut_at(int grey) { return fmt::format("model.biases=[{},0]", grey / 10.0); }

    harness::Result run(const std::string& task, const std::string& out, const Words& keys = {}) const {
        write("photos/labels.csv", rows);
        write("w.linear", "1");
        write(task + ".toml", fmt::format(R"(
            task.type = "{}"
            data = {{ type = "table", path = "photos/labels.csv", image_column = "image" }}
            model = {{ weights = "w.linear", classes = ["normal", "dr"] }}
            {}
            {})",
                                          task, decision, task == "robustness" ? searches : ""));
        Words words{"run", task + ".toml", "--out", out, "--quiet"};
        words.insert(words.end(), keys.begin(), keys.end());
        return harness::run_fovea(*this, words);
    }

    Value summary(const std::string& task, const std::string& out, const Words& keys = {}) const {
        const harness::Result result = run(task, out, keys);
        REQUIRE_MESSAGE(result.status == 0, result.err);
        return harness::read_json(folder() / out / "summary.json");
    }

    doctest::String refusal(const std::string& task, const Words& keys) const {
        const harness::Result result = run(task, "refused", keys);
        CHECK(result.status == 2);
        return result.err;
    }

    doctest::String report(const std::string& out) const {
        return harness::read(folder() / out / "report.html").c_str();
    }

    static constexpr const char* searches = "perturbation = { type = 'lift', strength = 0.1 }\n"
                                            "optimizer.type = 'direct-lsr'";
    std::string decision = "decision.healthy = 'normal'";
    std::string rows = "image,label,patient,sex,age\n";
    int patients = 0;
};
