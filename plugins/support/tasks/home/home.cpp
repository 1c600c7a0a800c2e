#include "tasks/home/home.hpp"

#include "io/bytes.hpp"
#include "io/json.hpp"
#include "tasks/identity/trained.hpp"

#include <fmt/ranges.h>

namespace fovea::home {
namespace {

constexpr int least_patients = 20;

/// Throws an InputError with the cause alone.
void check_home(const StoredRun& stored, const pipeline::Setup& setup) {
    if (stored.summary()["task"] != "evaluate")
        throw InputError("it is no run of the task \"evaluate\"\nevaluate the model on labelled photographs from home");
    const results::RecordedAnswers answers(stored);
    const pipeline::System now =
        pipeline::system_of(setup.predictor.info(), setup.decision, setup.calibrator, setup.quality);
    const std::vector<std::string> parts = differences(pipeline::system_of(answers.recorded, answers.decision()), now);
    if (!parts.empty())
        throw InputError(fmt::format("it measured a system with other {}\ngive both runs the same [model], [decision], "
                                     "[calibrator] and [quality]",
                                     fmt::join(parts, " and other ")));
    std::size_t learned = 0;
    for (const results::Row& row : answers.assessed()) learned += setup.trained_on.photographs.count(row.of->hash);
    // A stray copy among them changes no figure.
    if (20 * learned > answers.assessed().size())
        throw InputError(fmt::format("the model learned from {} of its photographs, so its figures do not hold even at "
                                     "home\nevaluate the part that it has not seen, with data.split",
                                     learned));
    const Photographs photographs = Photographs::of(answers, answers.assessed());
    if (photographs.size() < answers.assessed().size())
        throw InputError(
            "an earlier Fovea made it, which did not record how the photographs look\nrun its config again "
            "with --fresh");
    if (!photographs.can_be_home())
        throw InputError(fmt::format("it has too few patients to tell what is usual at home\nevaluate at least {}, and "
                                     "better a hundred",
                                     least_patients));
}

} // namespace

Photographs Photographs::of(const results::RecordedAnswers& answers, const results::Rows& rows) {
    Photographs photographs;
    for (const results::Row& row : rows)
        if (const Value record = answers.record_of(*row.of); record.has(appearance_key))
            photographs.add(record[appearance_key].as<Appearance>(), row.patient, row.diseased);
    return photographs;
}

void Photographs::add(Appearance appearance, int patient, bool is_diseased) {
    appearances.push_back(std::move(appearance));
    patients.push_back(patient);
    diseased.push_back(is_diseased);
}

bool Photographs::can_be_home() const {
    return std::set(patients.begin(), patients.end()).size() >= least_patients;
}

Photographs Photographs::thinned() const {
    const std::size_t count = std::min<std::size_t>(size(), 1000);
    Photographs kept;
    for (std::size_t place = 0; place < count; ++place) {
        const std::size_t i = place * size() / count;
        kept.add(appearances[i], patients[i], diseased[i]);
    }
    return kept;
}

pipeline::Annotate appearance_recorder(pipeline::Annotate further) {
    return [further = std::move(further)](const pipeline::Loaded& image, std::size_t place) {
        return Value::table({{appearance_key, appearance_of(image.picture)}})
            .update(further ? further(image, place) : Value());
    };
}

StoredRun open_home(Host host, const std::filesystem::path& folder, const pipeline::Setup& setup) {
    StoredRun stored(host, folder);
    host.depend_on(folder / "config.toml");
    try {
        check_home(stored, setup);
    } catch (const InputError& error) {
        throw InputError(fmt::format("{} cannot be task.home: {}", folder.string(), error.what()));
    }
    return stored;
}

std::optional<Photographs> find_home(Host host, const std::filesystem::path& folder, const pipeline::Setup& setup) {
    if (!folder.empty()) {
        const StoredRun stored = open_home(host, folder, setup);
        const results::RecordedAnswers answers(stored);
        return Photographs::of(answers, answers.assessed()).thinned();
    }
    const std::filesystem::path file = pipeline::beside_weights(setup.predictor.model().options(), home_file);
    if (file.empty()) return std::nullopt;
    host.depend_on(file);
    const Value stored = files::parse_json(files::read_bytes(file), file);
    refuse_newer_format(stored, Photographs().format, file);
    // Under another fit, the very same photographs look otherwise.
    if (!differences({.preprocessing = stored["preprocessing"]}, pipeline::system_of(setup.predictor.info())).empty())
        return std::nullopt;
    auto home = stored.as<Photographs>();
    const auto whole = [](const Appearance& appearance) { return appearance.size() == trait_count; };
    if (!std::ranges::all_of(home.appearances, whole) || home.patients.size() != home.size() ||
        home.diseased.size() != home.size() || !home.can_be_home())
        throw InputError(file.string() + " is damaged\nrestore the file, or remove it to go without");
    return home;
}

void write_home(Run run, const std::string& folder, const Photographs& photographs, const ModelInfo& model) {
    if (!photographs.can_be_home()) return;
    const Value stored = Value(photographs.thinned()).set("preprocessing", pipeline::system_of(model).preprocessing);
    run.write(folder + '/' + home_file, files::write_json(stored) + '\n');
}

} // namespace fovea::home
