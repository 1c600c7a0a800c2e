#include "runs/clinic_figures.hpp"

#include "runs/measures.hpp"
#include "tasks/clinic/strata.hpp"
#include "tasks/clinic/tables.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace fovea::compare {

Value clinic_figures(const std::vector<ImageResult>& images, std::uint64_t seed) {
    const auto with_patients = [](const std::vector<ImageResult>& own) {
        const auto judged = [](const ImageResult& seen) {
            return !seen.entry->healthy.empty() && !seen.eye->item.label.empty();
        };
        const auto alone = [](const ImageResult& seen) { return seen.eye->item.group.empty(); };
        if (!std::ranges::all_of(own, judged) || std::ranges::all_of(own, alone)) return Value::table();
        const std::vector<int> patients = patients_of(own);
        clinic::Referrals referrals(own.size());
        std::ranges::transform(own, patients, referrals.begin(), &ImageResult::referral);
        return Value::table({{"patients", clinic::PatientFigures(referrals)}});
    };
    std::vector<Item> items(images.size());
    std::ranges::transform(images, items.begin(), [](const ImageResult& seen) { return seen.eye->item; });
    const Value strata = clinic::by_stratum(clinic::strata_of(items), [&](const clinic::Stratum& stratum) {
        std::vector<ImageResult> own;
        own.reserve(stratum.images.size());
        for (const std::size_t image : stratum.images) own.push_back(images[image]);
        metrics::Estimates estimates{.images = own.size()};
        for (const Measure& each : {measures::accuracy, measures::sensitivity, measures::specificity})
            add_share(estimates, own, each, seed);
        return Value(estimates).update(with_patients(own));
    });
    return with_patients(images).update(Value::table({{"strata", strata}}));
}

void add_clinic_tables(Summary& summary) {
    blocks::Table patients{
        "By patient",
        {{"Data"}, {"Perturbation"}, {"Model"}},
        {},
        "A patient is diseased if any photograph is, and referred if any is. Under attack, a diseased "
        "patient is missed only if every referred photograph can be turned."};
    std::vector<Value> figures;
    std::vector<Value> strata;
    for (const Value& result : summary.figures["results"].items()) {
        if (result.has("strata")) {
            blocks::Table table = clinic::evaluated_strata_table(result["strata"]);
            table.title = fmt::format("{} on {} by stratum, {}", result["model"].text(), result["data"].text(),
                                      clinic::case_title(result));
            strata.emplace_back(table);
        }
        if (!result.has("patients")) continue;
        patients.rows.push_back({result["data"], clinic::case_title(result), result["model"]});
        figures.push_back(result["patients"]);
    }
    clinic::add_figures(patients, figures,
                        {{"count", {"Patients", "integer"}},
                         {"sensitivity", {"Sensitivity", "percent"}},
                         {"specificity", {"Specificity", "percent"}}});
    if (!figures.empty()) summary.blocks.emplace_back(patients);
    summary.blocks.insert(summary.blocks.end(), strata.begin(), strata.end());
}

} // namespace fovea::compare
