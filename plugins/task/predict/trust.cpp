#include "trust.hpp"

#include "tasks/home/familiarity.hpp"
#include "tasks/pipeline/records/latest.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <numbers>

namespace fovea::predict {
namespace {

using Level = Trust::Level;
using pipeline::Verdict;

constexpr std::array<std::string_view, 5> words{"ungradable", "unfamiliar", "fragile", "unsure", "steady"};
constexpr std::array<std::string_view, 5> meanings{
    "The quality check rejects the photograph. Take it again, or have a person grade it.",
    "It looks unlike the photographs on which the model was measured, so those figures may not hold for it.",
    "A fault in range changes the answer, and no check stops that.",
    "The answer is close to another, or a search could not rule out a change.",
    "None of the above. It says nothing of faults that were not tried, and the answer may still be wrong."};

/// A classifier's answer is close if the odds against its nearest rival, beyond any threshold, are under 2 to 1.
constexpr double close_margin = std::numbers::ln2;

/// What the setup's record holds of one search.
struct SearchedFault {
    std::string title;
    std::string words;
    bool smooth = true;
    Box box;

    FOVEA_RECORD(SearchedFault, title, words, smooth, box)
};

/// Why the answer is unsure as it stands; empty if it is not.
std::string why_unsure(const results::RecordedAnswers& answers, const results::Answer& answer) {
    const pipeline::Decision& decision = answers.decision();
    if (decision.quantity()) return "";
    const double margin = decision.judge(answer.outputs, answer.predicted).margin;
    if (margin <= (decision.scores() ? 0 : close_margin)) return "the answer is close to another as taken";
    const auto& calibrator = answers.recorded.calibrator();
    if (calibrator && !calibrator->supports(decision.disease_score(answer.outputs)))
        return "the score lies beyond most that the calibrator saw";
    return "";
}

Trust judge(const results::RecordedAnswers& answers, const results::Answer& answer,
            const std::vector<SearchedFault>& searches, const std::optional<home::Familiarity>& familiarity) {
    if (answer.status == results::Status::rejected)
        return {Level::ungradable, answer.reason.value_or("the quality check rejects it")};
    if (familiarity) {
        const Value appearance = answers.record_of(answer)[home::appearance_key];
        if (appearance.is_null()) return {Level::unsure, "it was read before a home was known"};
        if (!familiarity->knows(appearance.as<home::Appearance>()))
            return {Level::unfamiliar, "it looks unlike the photographs of home"};
    }

    const std::vector<pipeline::Finding>& findings = answer.findings;
    for (std::size_t i = 0; i < findings.size(); ++i)
        if (findings[i].verdict == Verdict::broken)
            return {Level::fragile, fmt::format("the answer can turn to {} if the photograph is {}",
                                                answers.table.question.in_words(findings[i].answer, findings[i].value),
                                                searches.at(i).words)};
    if (std::string why = why_unsure(answers, answer); !why.empty()) return {Level::unsure, std::move(why)};
    // A fault that is not smooth never gives a bound, so there a search that found nothing is all that can be had.
    for (std::size_t i = 0; i < findings.size(); ++i)
        if (findings[i].verdict != Verdict::robust && searches.at(i).smooth)
            return {Level::unsure, "a change was neither found nor ruled out under " + searches.at(i).title};
    return {Level::steady, findings.empty() ? "it passes each check that was made; no fault was tried"
                                            : "no fault in range was found to change the answer"};
}

} // namespace

std::string_view Trust::word() const {
    return words.at(static_cast<std::size_t>(level));
}

Value describe_searches(const pipeline::Plan& plan) {
    Value searches;
    for (std::size_t i = 0; i < plan.cases.size(); ++i) {
        const Perturbation& perturbation = plan.perturbation_of(i);
        searches.push(
            SearchedFault{plan.cases[i].title(), perturbation.words(), perturbation.smooth(), perturbation.box()});
    }
    return Value::table({{"searches", searches}});
}

Trusts trust_of(const results::RecordedAnswers& answers) {
    const auto searches = answers.recorded.details()["searches"].as<std::vector<SearchedFault>>();
    Trusts trust;
    std::optional<home::Familiarity> familiarity;
    if (const Value known = pipeline::latest_record(answers.run(), home_prefix); !known.is_null())
        familiarity.emplace(known.as<home::Photographs>());
    if (!answers.recorded.checked() && searches.empty() && !familiarity) return trust;
    for (const results::Row& row : answers.assessed())
        trust.emplace(row.of->index, judge(answers, *row.of, searches, familiarity));
    return trust;
}

std::vector<results::RecordedAnswers::Column> trust_columns(const Trusts& trust) {
    if (trust.empty()) return {};
    return {{"trust", [&](const results::Answer& answer) { return trust.at(answer.index).word(); }},
            {"reason", [&](const results::Answer& answer) { return trust.at(answer.index).reason; }}};
}

void add_trust(Summary& summary, const Trusts& trust, bool knows_home) {
    if (trust.empty()) return;
    blocks::Table table{.columns = {{"Trust"}, {"Photographs", "integer"}, {"Meaning"}}};
    Value counts;
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (!knows_home && static_cast<Level>(i) == Level::unfamiliar) continue;
        const std::int64_t count =
            std::ranges::count(trust, static_cast<Level>(i), [](const auto& each) { return each.second.level; });
        counts.set(words.at(i), count);
        table.rows.push_back({words.at(i), count, meanings.at(i)});
        if (count > 0) parts.push_back(fmt::format("{} {}", count, words.at(i)));
    }
    pipeline::add_to_finding(summary, fmt::format("Trust: {}.", fmt::join(parts, ", ")));
    summary.table.caption += " worklist.csv gives each reason.";
    summary.figures.set("trust", counts);
    summary.blocks.insert(summary.blocks.end(), {blocks::Heading{"Which answers to trust"}, table});
}

} // namespace fovea::predict
