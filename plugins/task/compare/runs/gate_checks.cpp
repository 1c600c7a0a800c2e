#include "runs/gate_checks.hpp"

#include "numerics/metrics/bootstrap.hpp"
#include "numerics/metrics/paired.hpp"
#include "pairing.hpp"

#include <set>

namespace fovea::compare {
namespace {

using results::Verdict;

/// One photograph that some model of a pair answered. One that none answers is the same to both sides.
struct Photograph {
    const ImageResult* reference;            ///< whose label and patient count for all; a baseline's, if one has it
    std::vector<const ImageResult*> answers; ///< of each model, the baselines first; null if it gave none
    int patient = 0;
    bool patient_diseased = false;
};

std::vector<Photograph> photographs_of(const Comparison& comparison, const std::vector<std::size_t>& models,
                                       std::size_t of_case) {
    std::vector<Photograph> photographs;
    for (std::size_t data = 0; data < comparison.data().size(); ++data) {
        std::map<std::string_view, Photograph> by_key;
        for (std::size_t i = 0; i < models.size(); ++i)
            for (const auto& [key, seen] : comparison.cell(models[i], data, of_case)) {
                Photograph& photograph =
                    by_key.try_emplace(key, Photograph{&seen, {}, seen.taken.patient}).first->second;
                photograph.answers.resize(models.size());
                if (comparable(*photograph.reference, seen)) photograph.answers[i] = &seen;
            }
        for (auto& [key, photograph] : by_key) photographs.push_back(std::move(photograph));
    }
    // A run numbers its own patients, so a photograph that the baseline lacks joins those of its fellow eyes.
    std::map<int, int> same_patient;
    for (const Photograph& each : photographs)
        for (const ImageResult* seen : each.answers)
            if (seen != nullptr && seen != each.reference) same_patient.try_emplace(seen->taken.patient, each.patient);
    std::set<int> diseased;
    for (Photograph& each : photographs) {
        if (same_patient.contains(each.patient)) each.patient = same_patient.at(each.patient);
        if (each.reference->taken.diseased) diseased.insert(each.patient);
    }
    for (Photograph& each : photographs) each.patient_diseased = diseased.contains(each.patient);
    return photographs;
}

bool searched_alike(const ComparedRun& a, const ComparedRun& b) {
    const auto same = [&](const char* key) { return a.config["task"][key] == b.config["task"][key]; };
    return a.config["optimizer"] == b.config["optimizer"] &&
           std::ranges::all_of(std::array{"stop", "critical", "chance"}, same);
}

/// Whether a model sends a photograph the way that `diseased` asks for; nothing if that is in doubt.
///
/// A fault that is not smooth never gets a bound. There a search that finds no break stands, if it had the same
/// settings as the baseline's.
std::optional<bool> outcome_of(const ImageResult* seen, const ImageResult& reference, bool diseased) {
    if (seen == nullptr) return std::nullopt;
    if (seen->worst.turnable || seen->worst.referred != diseased) return false;
    if (seen->entry->question().quantity && !seen->worst.right) return false;
    const results::Finding* finding = seen->worst.finding;
    const bool holds =
        finding == nullptr || finding->verdict == Verdict::robust ||
        (finding->verdict == Verdict::undecided && !seen->bounded && searched_alike(*seen->entry, *reference.entry));
    return holds ? std::optional(true) : std::nullopt;
}

/// For each photograph or patient that counts, the share of each side's models that hit.
struct Hits {
    std::vector<double> baseline = {};
    std::vector<double> model = {};
    std::vector<int> patients = {};
    std::size_t in_doubt = 0;
};

double merit_of(const results::Row& row) {
    return std::isnan(row.dice) ? static_cast<double>(row.right) : row.dice;
}

Hits hits_of(const Check& check, const std::vector<Photograph>& photographs, bool doubt_favours_baseline) {
    const std::size_t baselines = check.pair->first.models.size();
    const std::size_t models = check.pair->second.models.size();
    Hits hits;
    for (std::size_t i = 0; i < baselines + models; ++i) {
        const bool of_baseline = i < baselines;
        results::Rows rows;
        for (const Photograph& each : photographs) {
            const bool diseased = check.by_patient ? each.patient_diseased : each.reference->taken.diseased;
            if (diseased != check.of_diseased) continue;
            const std::optional<bool> outcome = outcome_of(each.answers[i], *each.reference, diseased);
            hits.in_doubt += outcome ? 0 : 1;
            const bool right = outcome.value_or(of_baseline == doubt_favours_baseline);
            rows.all.push_back(
                {.patient = each.patient, .right = right, .diseased = diseased, .referred = right == diseased});
            if (check.figure() == "dice" && each.answers[i] != nullptr)
                rows.all.back().dice = each.answers[i]->taken.dice;
        }
        if (check.by_patient) rows = rows.by_patient();
        hits.patients = rows.patients();
        std::vector<double>& side = of_baseline ? hits.baseline : hits.model;
        side.resize(rows.size());
        for (std::size_t row = 0; row < rows.size(); ++row)
            side[row] += merit_of(rows.all[row]) / static_cast<double>(of_baseline ? baselines : models);
    }
    return hits;
}

Check measured(Check check, const std::vector<Photograph>& photographs, double tolerance) {
    const auto non_inferiority =
        check.figure() == "dice" ? metrics::non_inferiority_of_means : metrics::non_inferiority;
    const Hits hits = hits_of(check, photographs, true);
    check.in_doubt = hits.in_doubt;
    check.baseline_value = metrics::mean(hits.baseline);
    check.value = metrics::mean(hits.model);
    check.found = non_inferiority(hits.baseline, hits.model, hits.patients, tolerance);
    const std::vector<double> changes = metrics::changes_by_group(hits.baseline, hits.model, hits.patients);
    check.p = metrics::mcnemar(std::ranges::count_if(changes, [](double change) { return change < 0; }),
                               std::ranges::count_if(changes, [](double change) { return change > 0; }));
    if (check.found.worse && check.in_doubt > 0) {
        const Hits at_best = hits_of(check, photographs, false);
        check.found.worse = non_inferiority(at_best.baseline, at_best.model, at_best.patients, tolerance).worse;
    }
    return check;
}

} // namespace

std::vector<Check> checks_of(const Comparison& comparison, double tolerance) {
    std::vector<Check> checks;
    for (const auto& pair : comparison.pairs())
        for (std::size_t of_case = 0; of_case < comparison.cases().size(); ++of_case) {
            if (photographs_of(comparison, pair.first.models, of_case).empty()) continue;
            std::vector<std::size_t> models = pair.first.models;
            models.insert(models.end(), pair.second.models.begin(), pair.second.models.end());
            const std::vector<Photograph> photographs = photographs_of(comparison, models, of_case);
            if (photographs.front().reference->entry->question().quantity) {
                checks.push_back(
                    measured({&pair, &comparison.cases()[of_case], false, false, true}, photographs, tolerance));
                continue;
            }
            std::set<int> patients;
            for (const Photograph& each : photographs) patients.insert(each.patient);
            for (const bool by_patient : {false, true})
                for (const bool of_diseased : {true, false})
                    if (!by_patient || patients.size() < photographs.size())
                        checks.push_back(measured({&pair, &comparison.cases()[of_case], of_diseased, by_patient},
                                                  photographs, tolerance));
        }

    std::vector<double> p(checks.size());
    std::ranges::transform(checks, p.begin(), &Check::p);
    p = metrics::holm(p);
    for (std::size_t i = 0; i < checks.size(); ++i)
        checks[i].better = checks[i].found.difference.low > 0 && p[i] < significance;
    return checks;
}

} // namespace fovea::compare
