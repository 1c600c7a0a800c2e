#include "sample.hpp"

#include "io/tables/read.hpp"
#include "io/tables/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace fovea::calibrate {
namespace {

constexpr std::size_t least_of_each = 5;

} // namespace

void Sample::add(double score, bool is_diseased, int group) {
    scores.push_back(score);
    diseased.push_back(is_diseased ? 1 : 0);
    groups.push_back(group);
}

std::vector<double> Sample::of_class(bool is_diseased) const {
    std::vector<double> chosen;
    for (std::size_t i = 0; i < size(); ++i)
        if ((diseased[i] != 0) == is_diseased) chosen.push_back(scores[i]);
    return chosen;
}

Sample read_sample(const std::filesystem::path& file) {
    const tables::Table table = tables::read(file, {"score", "label"});
    const std::vector<double> scores = table.numbers(table.column("score"));
    const std::size_t labels = table.column("label");
    const std::optional<std::size_t> patients = table.find("group");
    std::map<std::string_view, int> first_of;
    Sample sample;
    for (const tables::Row& row : table.rows()) {
        const double label = tables::number_in(row[labels]).value_or(undefined);
        if (label != 0 && label != 1)
            throw InputError(fmt::format("{}: the label is \"{}\"\nwrite 1 for diseased and 0 for healthy",
                                         table.place(row), row[labels]));
        const auto own = static_cast<int>(sample.size());
        const std::string_view patient = patients ? row[*patients] : "";
        table.refuse_garbled(row, patient);
        sample.add(scores[own], label == 1, patient.empty() ? own : first_of.try_emplace(patient, own).first->second);
    }
    return sample;
}

std::vector<double> read_scores(const std::filesystem::path& file) {
    const tables::Table table = tables::read(file, {"score"});
    return table.numbers(table.column("score"));
}

Sample sample_of(const results::RecordedAnswers& answers, const pipeline::Decision& sides) {
    Sample sample;
    for (const results::Row& row : answers.answered())
        sample.add(sides.disease_score(row.of->outputs), !sides.healthy(sides.answer_for(row.item().label).value()),
                   row.patient);
    return sample;
}

void refuse_too_few(std::size_t healthy, std::size_t diseased, const std::string& origin) {
    if (std::min(healthy, diseased) >= least_of_each) return;
    const bool one_class = (healthy == 0) != (diseased == 0);
    throw InputError(fmt::format("{} has {}: {} healthy and {} diseased\na calibrator needs at least {} of each, and "
                                 "does well from about 100",
                                 origin, one_class ? "only one class" : "too few scores", healthy, diseased,
                                 least_of_each));
}

void refuse_unfit(const Sample& sample, const std::string& origin) {
    refuse_too_few(sample.of_class(false).size(), sample.of_class(true).size(), origin);
    const auto [least, greatest] = std::ranges::minmax(sample.scores);
    if (least == greatest)
        throw InputError(
            fmt::format("the scores of {} are constant, all {}\nthey cannot tell healthy from diseased; check "
                        "the model that made them",
                        origin, least));
    if (std::max(-least, greatest) > 1e100 || greatest - least < 1e-100)
        throw InputError(fmt::format("the scores of {} run from {} to {}, which is beyond the arithmetic\n"
                                     "rescale them, or take their logarithm",
                                     origin, least, greatest));
}

} // namespace fovea::calibrate
