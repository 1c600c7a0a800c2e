#include "eyes.hpp"

#include <algorithm>

using doctest::Approx;
using harness::contains;

namespace {

struct Home : Eyes {
    Home() {
        photograph("home", 120, 1);
        summary("evaluate", "home", "at-home");
    }

    Value site(const std::string& data, Words keys = {}) const {
        keys.emplace_back("task.home=at-home");
        return summary("site", data, "site-" + data, keys);
    }

    double unfamiliar(const std::string& data, const Words& keys) const {
        summary("predict", data, "predict-" + data, keys);
        const auto rows = harness::read_csv(folder() / ("predict-" + data) / "images.csv").rows;
        const auto count = std::ranges::count_if(rows, [](const auto& row) { return row.at("trust") == "unfamiliar"; });
        return static_cast<double>(count) / static_cast<double>(rows.size());
    }
};

} // namespace

TEST_CASE_FIXTURE(Home, "another camera raises the alarm and is unfamiliar, and sicker patients are neither") {
    photograph("sicker", 50, 2, false, 0.9);
    photograph("darker", 50, 2, true);
    CHECK(site("sicker")["alarm"] == 0);
    const Value darker = site("darker");
    CHECK(darker["alarm"] == 1);
    CHECK(darker["shift"]["auc"].number() > 0.95);
    CHECK(doctest::String(darker["reason"].text().c_str()) == contains("darker"));

    CHECK(unfamiliar("darker", {"task.home=at-home"}) > 0.8);
    CHECK(unfamiliar("sicker", {"task.home=at-home"}) < 0.25);
    summary("predict", "darker", "homeless");
    CHECK(doctest::String(harness::read(folder() / "homeless/report.html").c_str()) == contains("was not checked"));

    CHECK(run("site", "darker", "other", {"task.home=at-home", "model.size=48"}).err ==
          contains("other preprocessing (size)"));
}

TEST_CASE_FIXTURE(Home, "haze in a third of the photographs raises the alarm") {
    photograph("week/clear", 60, 2);
    photograph("to-haze", 30, 3);
    write("haze.toml", "task.type = 'perturb'\ndata.path = 'to-haze'\nperturbation = {type = 'haze', strength = 0.5}");
    REQUIRE(harness::run_fovea(*this, {"run", "haze.toml", "--out", "hazy"}).status == 0);
    rename(folder() / "hazy/images", folder() / "week/hazy");
    const Value figures = site("week", {"data.labelled=false"});
    CHECK(figures["alarm"] == 1);
    CHECK(figures["shift"]["hazy"].number() == Approx(1.0 / 3).epsilon(0.1));
}

TEST_CASE_FIXTURE(Home, "a new week extends the run, has its own alarm, and fails a gate") {
    const Words keys{"task.home=at-home", "data.strata=week", "require={figure='alarm', max=0}"};
    photograph("weeks/02", 30, 2);
    photograph("weeks/03", 30, 3);
    CHECK(run("site", "weeks", "watch", keys).status == 0);
    photograph("weeks/01", 30, 4, true);
    CHECK(run("site", "weeks", "watch", keys).status == 3);
    const Value figures = harness::read_json(folder() / "watch/summary.json");
    CHECK(figures["images"] == 90);
    CHECK(figures["strata"]["week"]["01"]["alarm"] == 1);
    CHECK(figures["strata"]["week"]["02"]["alarm"] == 0);
    CHECK(figures["latest"]["alarm"] == 0);
}

TEST_CASE_FIXTURE(Home, "with every label the estimate is the evaluation, and a list that was filled in is kept") {
    photograph("clinic", 40, 2, true);
    CHECK(site("clinic", {"task.to_label=10"})["estimate"].is_null());
    const auto listed = harness::read_csv(folder() / "site-clinic/to-label.csv").rows;
    REQUIRE(listed.size() == 10);
    CHECK(listed.front().at("label").empty());

    write("site-clinic/to-label.csv", labels_of("clinic"));
    site("clinic", {"task.to_label=10"});
    site("clinic", {"task.to_label=12", "--fresh"});
    const Value estimate =
        summary("site", "clinic", "graded", {"task.home=at-home", "task.labels=site-clinic/to-label.csv"})["estimate"];
    CHECK(harness::read(folder() / "site-clinic/to-label.csv") == labels_of("clinic"));
    const Value truth = summary("evaluate", "clinic", "truth");
    for (const char* key : {"sensitivity", "specificity", "auc"})
        CHECK(estimate[key].number() == Approx(truth[key].number()));

    write("wrong.csv", "image,label\nnobody.png,dr\n");
    CHECK(run("site", "clinic", "wrong", {"task.home=at-home", "task.labels=wrong.csv"}).err ==
          contains("no image \"nobody.png\""));
}

TEST_CASE_FIXTURE(Home, "a trained model carries its home, without a name") {
    summary("train", "home", "trained", {"decision={}", "task.epochs=1", "task.warmup=0", "task.split=[0.7,0.3,0]"});
    CHECK(harness::read(folder() / "trained/model/home.json").find(".png") == std::string::npos);
    photograph("darker", 20, 2, true);
    CHECK(unfamiliar("darker", {"model.weights=trained/model", "decision={}"}) > 0.8);
}
