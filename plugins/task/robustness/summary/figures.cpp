#include "summary/figures.hpp"

#include "numerics/metrics/bootstrap.hpp"
#include "numerics/metrics/intervals.hpp"
#include "summary/clinic.hpp"
#include "tasks/clinic/strata.hpp"

#include <numeric>
#include <set>

namespace fovea::robustness {
namespace {

using Test = std::function<bool(const SearchedImage&, const Finding&)>;

bool always(const SearchedImage& /*eye*/, const Finding& /*finding*/) {
    return true;
}

Test at_least(Verdict least) {
    return [least](const SearchedImage&, const Finding& finding) { return finding.verdict >= least; };
}

/// Counts among some images, with intervals that resample patients.
struct ShareCounter {
    const Findings* findings;
    std::size_t case_index;
    const std::vector<std::size_t>* images;
    std::vector<int> groups;
    std::uint64_t seed;

    blocks::Estimate share(const Test& hit, const Test& among) const {
        std::vector<char> hits;
        std::vector<int> their_groups;
        for (const std::size_t i : *images) {
            const SearchedImage& eye = findings->eyes()[i];
            if (!among(eye, eye.findings[case_index])) continue;
            hits.push_back(hit(eye, eye.findings[case_index]) ? 1 : 0);
            if (!groups.empty()) their_groups.push_back(groups[i]);
        }
        return metrics::share(hits, their_groups, seed);
    }

    /// The share of right answers over all the uniform samples; nothing if none were taken.
    std::optional<blocks::Estimate> chance_accuracy() const {
        std::vector<double> kept;
        std::vector<int> their_groups;
        for (const std::size_t i : *images) {
            kept.push_back(1 - findings->eyes()[i].findings[case_index].broken_share);
            if (!groups.empty()) their_groups.push_back(groups[i]);
        }
        if (kept.empty() || std::isnan(kept.front())) return std::nullopt;
        const auto mean = [&](metrics::Weights weights) {
            double sum = 0;
            double total = 0;
            for (std::size_t i = 0; i < kept.size(); ++i) {
                sum += metrics::weight_of(weights, i) * kept[i];
                total += metrics::weight_of(weights, i);
            }
            return std::vector{sum / total};
        };
        return metrics::bootstrap(kept.size(), their_groups, seed, mean).front();
    }

    Shares shares(const Test& among) const {
        return {share(at_least(Verdict::broken), among), share(at_least(Verdict::undecided), among),
                share(at_least(Verdict::robust), among)};
    }
};

void tally(AuditFigures& figures, const Audit& audit) {
    ++figures.audited;
    figures.overturned += audit.overturned ? 1 : 0;
    figures.bound_too_high += audit.below_bound > 0 ? 1 : 0;
    figures.samples += audit.samples;
    figures.samples_below_bound += audit.below_bound;
}

void tally(RecheckFigures& figures, const Recheck& recheck) {
    ++figures.searched;
    figures.overturned += recheck.overturned ? 1 : 0;
    figures.queries += recheck.queries;
}

Value figures_table(const Figures& figures, const pipeline::Decision& decision) {
    Value table = Value::table({{"images", figures.images}});
    Value intervals;
    const auto add = [&](const std::string& name, const blocks::Estimate& estimate) {
        table.set(name, estimate.value);
        intervals.set(name, Range{estimate.low, estimate.high});
    };
    const auto add_shares = [&](const std::string& name, const Shares& shares) {
        add("clean_" + name, shares.clean);
        add("attacked_" + name, shares.attacked);
        add("verified_" + name, shares.verified);
    };
    add_shares("accuracy", figures.accuracy);
    add("attack_success_rate", figures.attack_success);
    if (figures.chance_accuracy) add("chance_accuracy", *figures.chance_accuracy);
    if (figures.sensitivity) add_shares("sensitivity", *figures.sensitivity);
    if (figures.specificity) add_shares("specificity", *figures.specificity);
    if (decision.knows_health()) {
        add("diseased_turned_healthy", figures.turned_healthy_share);
        table.set("diseased_turned_healthy_is_lower_limit", decision.answers().size() > 2);
    }
    for (std::size_t i = 0; i < verdict_names.size(); ++i) table.set(verdict_names[i], figures.verdicts[i]);
    return table.set("flat", figures.flat)
        .set("queries", figures.queries)
        .set("mean_queries", figures.mean_queries())
        .set("intervals", intervals);
}

Value transitions_table(const blocks::Matrix& matrix) {
    std::vector<std::vector<std::int64_t>> counts;
    std::vector<std::vector<double>> shares = matrix.counts;
    for (std::vector<double>& row : shares) {
        counts.emplace_back(row.begin(), row.end());
        const double total = std::reduce(row.begin(), row.end());
        for (double& cell : row) cell /= total;
    }
    return Value::table({{"answers", matrix.rows}, {"counts", counts}, {"shares", shares}});
}

} // namespace

Figures::Figures(const Findings& findings, std::size_t case_index, const std::vector<std::size_t>& chosen,
                 std::uint64_t seed)
    : images(chosen.size()) {
    const pipeline::Decision& decision = findings.decision();
    const Test is_healthy = [&](const SearchedImage& eye, const Finding&) { return decision.healthy(eye.truth); };
    const Test is_detected = [&](const SearchedImage& eye, const Finding& finding) {
        return decision.knows_health() && !decision.healthy(eye.truth) && finding.verdict != Verdict::wrong;
    };
    const Test is_called_healthy = [&](const SearchedImage&, const Finding& finding) {
        return decision.healthy(finding.answer);
    };

    const ShareCounter counter{&findings, case_index, &chosen, findings.recorded().groups(), seed};
    accuracy = counter.shares(always);
    attack_success = counter.share(std::not_fn(at_least(Verdict::undecided)), at_least(Verdict::broken));
    turned_healthy_share = counter.share(is_called_healthy, is_detected);
    chance_accuracy = counter.chance_accuracy();
    recheck.overturned_share =
        counter.share([](const SearchedImage&, const Finding& finding) { return finding.recheck->overturned; },
                      [](const SearchedImage&, const Finding& finding) { return finding.recheck.has_value(); });
    if (decision.knows_health() && decision.answers().size() == 2) {
        sensitivity = counter.shares(std::not_fn(is_healthy));
        specificity = counter.shares(is_healthy);
    }
    for (const std::size_t i : chosen) {
        const SearchedImage& eye = findings.eyes()[i];
        const Finding& finding = eye.findings[case_index];
        ++verdicts[static_cast<std::size_t>(finding.verdict)];
        queries += finding.queries;
        seconds += finding.seconds;
        flat += finding.flat ? 1 : 0;
        if (finding.audit) tally(audit, *finding.audit);
        if (finding.recheck) tally(recheck, *finding.recheck);
        if (!is_detected(eye, finding)) continue;
        ++diseased;
        turned_healthy += is_called_healthy(eye, finding) ? 1 : 0;
    }
}

blocks::Matrix transitions(const Findings& findings, std::size_t case_index) {
    std::set<int> kept;
    const auto answers = static_cast<int>(findings.decision().answers().size());
    for (int answer = 0; answer < answers && answers <= 12; ++answer) kept.insert(answer);
    for (const SearchedImage& eye : findings.eyes()) kept.insert({eye.truth, eye.findings[case_index].answer});

    blocks::Matrix matrix{findings.title(case_index), findings.recorded().labelled() ? "Label" : "Answer as taken",
                          "Answer at the worst case"};
    std::map<int, std::size_t> place;
    for (const int answer : kept) {
        place[answer] = matrix.rows.size();
        matrix.rows.push_back(findings.answer(answer));
    }
    matrix.columns = matrix.rows;
    matrix.counts.assign(kept.size(), std::vector<double>(kept.size()));
    for (const SearchedImage& eye : findings.eyes())
        ++matrix.counts[place[eye.truth]][place[eye.findings[case_index].answer]];
    return matrix;
}

double audit_guarantee(int samples) {
    return metrics::clopper_pearson_upper(0, samples, 0.05);
}

Value result_entry(const Findings& findings, std::size_t case_index, const Figures& figures, const Options& options) {
    const SearchCase& where = findings.cases()[case_index];
    Value entry = Value::table({{"perturbation", where.perturbation}});
    entry.set("strength", where.strength)
        .set("optimizer", where.optimizer)
        .update(figures_table(figures, findings.decision()));
    entry.set("transitions", transitions_table(transitions(findings, case_index))).set("box", where.box);
    if (options.audit > 0) {
        const AuditFigures& audit = figures.audit;
        entry.set("audit", Value::table({{"audited", audit.audited},
                                         {"overturned", audit.overturned},
                                         {"bound_too_high", audit.bound_too_high},
                                         {"samples", audit.samples},
                                         {"samples_below_bound", audit.samples_below_bound},
                                         {"breaking_share_below", audit_guarantee(options.audit)},
                                         {"confidence", 0.95}}));
    }
    if (options.recheck > 0) {
        const auto& [searched, overturned, queries, share] = figures.recheck;
        entry.set("recheck", Value::table({{"searched", searched},
                                           {"overturned", overturned},
                                           {"overturned_share", share.value},
                                           {"interval", Range{share.low, share.high}},
                                           {"queries", queries}}));
    }
    const auto figures_of = [&](const std::vector<std::size_t>& images) {
        const Figures own(findings, case_index, images, options.seed);
        return figures_table(own, findings.decision())
            .update(Value::table({{"patients", patient_figures(findings, case_index, images)}}));
    };
    Value sources;
    for (const auto& [source, images] : findings.recorded().sources()) sources.append(source, figures_of(images));
    const Value strata = clinic::by_stratum(clinic::strata_of(findings.recorded().items()),
                                            [&](const clinic::Stratum& each) { return figures_of(each.images); });
    return entry.update(Value::table({{"patients", patient_figures(findings, case_index)},
                                      {"sources", sources},
                                      {"strata", strata},
                                      {"worst_strata", worst_strata(findings, case_index)}}));
}

} // namespace fovea::robustness
