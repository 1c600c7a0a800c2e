#include "tasks/clinic/referrals.hpp"

#include "numerics/metrics/intervals.hpp"

#include <algorithm>
#include <array>

namespace fovea::clinic {
namespace {

blocks::Estimate share_right(const Referrals& referrals, bool diseased, std::uint64_t seed) {
    std::vector<char> hits;
    std::vector<int> patients;
    for (const Referral& each : referrals) {
        if (each.diseased != diseased) continue;
        hits.push_back(each.referred == diseased ? 1 : 0);
        patients.push_back(each.patient);
    }
    return metrics::share(hits, patients, seed);
}

} // namespace

Referrals by_patient(const Referrals& photographs) {
    std::map<int, Referral> found;
    for (const Referral& each : photographs)
        found.try_emplace(each.patient, Referral{each.patient}).first->second.diseased |= each.diseased;
    for (const Referral& each : photographs) {
        Referral& patient = found.at(each.patient);
        patient.referred |= each.turnable ? !patient.diseased : each.referred;
    }
    Referrals patients;
    patients.reserve(found.size());
    for (const auto& [number, patient] : found) patients.push_back(patient);
    return patients;
}

blocks::Estimate sensitivity(const Referrals& referrals, std::uint64_t seed) {
    return share_right(referrals, true, seed);
}

blocks::Estimate specificity(const Referrals& referrals, std::uint64_t seed) {
    return share_right(referrals, false, seed);
}

void add_predictive_values(metrics::Estimates& into, const Referrals& referrals, double prevalence,
                           std::uint64_t seed) {
    std::vector<int> patients(referrals.size());
    std::ranges::transform(referrals, patients.begin(), &Referral::patient);
    into.resample({"ppv", "npv", "referrals_per_1000"}, patients, seed, [&](metrics::Weights weights) {
        std::array<double, 2> sizes{};
        std::array<double, 2> referred{};
        for (std::size_t i = 0; i < referrals.size(); ++i) {
            const std::size_t side = referrals[i].diseased ? 1 : 0;
            sizes[side] += metrics::weight_of(weights, i);
            referred[side] += referrals[i].referred ? metrics::weight_of(weights, i) : 0;
        }
        const double found = prevalence * (referred[1] / sizes[1]);
        const double alarms = (1 - prevalence) * (referred[0] / sizes[0]);
        const double cleared = 1 - prevalence - alarms;
        return std::vector{found / (found + alarms), cleared / (cleared + (prevalence - found)),
                           1000 * (found + alarms)};
    });
}

PatientFigures::PatientFigures(const Referrals& photographs)
    : patients(by_patient(photographs)),
      estimates{"Patients",
                patients.size(),
                {{"sensitivity", sensitivity(patients)}, {"specificity", specificity(patients)}}} {}

Value PatientFigures::to_value() const {
    Value value = Value::table(
        {{"count", patients.size()}, {"diseased", std::ranges::count(patients, true, &Referral::diseased)}});
    const Value figures = estimates;
    for (const std::string& key : figures.keys())
        if (key != "images") value.append(key, figures[key]);
    return value;
}

} // namespace fovea::clinic
