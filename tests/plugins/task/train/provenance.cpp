// What a trained model knows of the photographs and patients that it saw.
#include "tiny.hpp"

namespace {

/// Eight patients, numbered from 1, in a folder with a table for each of their eyes.
void write_clinic(const harness::Scratch& scratch, const std::string& folder, char grey) {
    for (const std::string eye : {"first", "second"}) {
        std::string table = "image,label,patient\n";
        for (int patient = 1; patient <= 8; ++patient) {
            const std::string name = eye + std::to_string(patient) + ".ppm";
            scratch.write((harness::path(folder) / name).string(), "P6 1 1 255\n" + std::string(3, grey++));
            table += name + (patient == 8 ? ",Ungradable," : ",normal,") + std::to_string(patient) + '\n';
        }
        scratch.write((harness::path(folder) / (eye + ".csv")).string(), table);
    }
}

} // namespace

TEST_CASE("a model knows its patients' other eyes, but not another clinic's patients with the same numbers") {
    const harness::Scratch scratch;
    write_clinic(scratch, "here", 'A');
    write_clinic(scratch, "there", 'a');
    weights_after(scratch, {"data={type = 'table', path = 'here/first.csv'}", "decision={}", "task.split=[1, 0, 0]"});
    CHECK(harness::read_csv(scratch / "out/skipped.csv").rows.at(0).at("label") == "Ungradable");

    scratch.write("predict.toml", "task.type = 'predict'\nmodel.weights = 'out/model'\ndata.type = 'table'");
    const auto counted = [&](const std::string& table) {
        const harness::Result result =
            harness::run_fovea(scratch, {"run", "predict.toml", "data.path=" + table, "--out", "seen", "--fresh"});
        REQUIRE_MESSAGE(result.status == 0, result.err);
        return harness::read_json(scratch / "seen/summary.json")["trained_on"];
    };
    CHECK(counted("here/first.csv") == 7);
    CHECK(counted("here/second.csv") == 7);
    CHECK(counted("there/first.csv") == 0);

    // Format 1 is the list of photographs alone.
    std::filesystem::remove(scratch / "out/model/trained-on.json");
    CHECK(counted("here/first.csv") == 7);
    CHECK(counted("here/second.csv") == 0);
}
