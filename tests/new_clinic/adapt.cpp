#include "eyes.hpp"
#include "tests/clinic/clinic.hpp"

using harness::contains;

namespace {

struct Graded : Clinic {
    /// Fifteen patients a side, whose greys count up from these.
    void add_sides(int healthy, int diseased) {
        for (int i = 0; i < 15; ++i) {
            add({healthy + i});
            add({-diseased - i});
        }
    }

    Value adapt(Words keys = {}) const {
        std::string labels = "image,label\n";
        for (int patient = 1; patient <= patients; ++patient)
            labels += fmt::format("{}_left0.pgm,{}\n", patient, patient % 2 == 0 ? "dr" : "normal");
        write("graded.csv", labels);
        keys.emplace_back("task.labels=graded.csv");
        return summary("adapt", "adapted", keys);
    }

    /// Of the adapted model, from another place.
    Value evaluation() const {
        rename(folder() / "adapted/model", folder() / "moved");
        return summary("evaluate", "after", {"model={weights='moved'}"});
    }
};

} // namespace

TEST_CASE_FIXTURE(Graded, "a threshold that has drifted is moved, and travels with the model") {
    add_sides(5, 30);
    const Value figures = adapt();
    CHECK(figures["kept"] == "threshold");
    CHECK(figures["before"]["balanced_accuracy"] == 0.5);
    CHECK(figures["gain"] == 0.5);
    const Value after = evaluation();
    CHECK(after["accuracy"] == 1);
    CHECK(after["trained_on"] == 30);
}

TEST_CASE_FIXTURE(Graded, "a model that is right keeps its answers, its threshold included") {
    add_sides(5, 30);
    // The log odds at a grey of 25 are -2.5.
    CHECK(adapt({"decision.threshold=0.0759"})["kept"] == "nothing");
    CHECK(evaluation()["accuracy"] == 1);
}

TEST_CASE_FIXTURE(Graded, "labels from which nothing can be learned change nothing") {
    add_sides(20, 20);
    const Value figures = adapt();
    CHECK(figures["kept"] == "nothing");
    CHECK(figures["gain"] == 0);
    CHECK(evaluation()["specificity"] == 1);
}

TEST_CASE_FIXTURE(Graded, "too few patients, and a model without a healthy answer, are refused") {
    add_many(20, {10});
    add_many(2, {-70});
    write("graded.csv", "image,label\n1_left0.pgm,normal\n21_left0.pgm,dr\n");
    CHECK(refusal("adapt", {"task.labels=graded.csv"}) == contains("1 healthy and 1 diseased patients"));
    decision.clear();
    CHECK(refusal("adapt", {"task.labels=graded.csv", "--fresh"}) == contains("decision.healthy"));
}

TEST_CASE_FIXTURE(Eyes, "a network learns labels that its own head has the wrong way round") {
    for (const int seed : {1, 2}) {
        photograph(fmt::format("{}/normal/a", seed), 20, seed, false, 1);
        photograph(fmt::format("{}/dr/a", seed), 20, seed + 2, true, 0);
    }
    std::string labels = "image,label\n";
    for (const auto& file : std::filesystem::recursive_directory_iterator(folder() / "1"))
        if (const harness::path name = file.path().lexically_relative(folder() / "1"); file.is_regular_file())
            labels += fmt::format("{},{}\n", name.string(), name.begin()->string());
    write("graded.csv", labels);
    const Value figures = summary("adapt", "1", "adapted", {"task.labels=graded.csv"});
    CHECK(figures["kept"].text().ends_with("head"));
    CHECK(figures["tried"].has("batch norm and head"));
    CHECK(summary("evaluate", "2", "before")["accuracy"].number() < 0.6);
    CHECK(summary("evaluate", "2", "after", {"model.weights=adapted/model"})["accuracy"].number() > 0.9);
}
