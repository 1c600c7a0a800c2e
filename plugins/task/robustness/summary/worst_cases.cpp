#include "summary/sections.hpp"

#include <fmt/ranges.h>

#include <numeric>

namespace fovea::robustness {
namespace {

std::string parameters_text(const Box& box, const Theta& theta) {
    std::vector<std::string> parts(theta.size());
    for (std::size_t i = 0; i < theta.size(); ++i)
        parts[i] = fmt::format("{} {:.3g}{}", box[i].name, theta[i], box[i].unit);
    return fmt::to_string(fmt::join(parts, ", "));
}

blocks::Pictures card(const Findings& findings, const PicturedCase& pictured) {
    const Answer& eye = findings.eye(pictured.image);
    const Finding& finding = eye.findings[pictured.case_index];
    const SearchCase& where = findings.cases()[pictured.case_index];
    const char* kept = findings.rows().question.quantity ? "Holds at" : "Still";
    const char* unbroken = finding.rejected ? "Rejected as" : kept;
    blocks::Pictures pictures{
        findings.eye(pictured.image).item.name,
        {{pictured.before, fmt::format("As taken: {}", findings.as_taken(eye))},
         {pictured.after, fmt::format("{}: {}", finding.verdict == Verdict::broken ? "Changed to" : unbroken,
                                      findings.at_worst(finding))}},
        fmt::format("{}: {}. The margin goes from {:.2f} to {:.2f}.", where.title(),
                    parameters_text(where.box, finding.theta), eye.margin, finding.margin)};
    if (pictured.masks)
        pictures.shots.push_back({*pictured.masks, "The mask: kept (white), lost (blue), added (orange)"});
    return pictures;
}

blocks::Plot map_plot(const Findings& findings, const PicturedCase& pictured) {
    const SearchCase& where = findings.cases()[pictured.case_index];
    const Theta& worst = findings.eye(pictured.image).findings[pictured.case_index].theta;
    const MarginMap& map = *pictured.map;
    const auto axis = [&](std::size_t i) {
        const Parameter& side = where.box[i];
        return blocks::Axis{side.name + (side.unit.empty() ? "" : " (" + side.unit + ')'), "number",
                            Range{side.low, side.high}};
    };
    return {.title = where.title() + ": " + findings.eye(pictured.image).item.name,
            .x = axis(map.x),
            .y = axis(map.y),
            .series = {{"The case shown above", "points", {worst[map.x]}, {worst[map.y]}}},
            .field = blocks::Field{"Margin", map.rows},
            .caption = std::string("Below 0 the answer is changed.") +
                       (dimensions(where.box) > 2 ? " The other parameters stay as in that case." : "")};
}

/// What one parameter does, over every search of a sweep that made queries of its own.
struct ParameterEffect {
    double swing = 0;
    double low = 0;
    double high = 0;
    double searches = 0;
};

std::vector<ParameterEffect> damage_of(const Findings& findings, std::size_t sweep) {
    std::vector<ParameterEffect> damage;
    for (std::size_t c = 0; c < findings.cases().size(); ++c) {
        if (findings.cases()[c].sweep != sweep) continue;
        const Box& box = findings.cases()[c].box;
        damage.resize(std::max(damage.size(), box.size()));
        for (const results::Row& row : findings.rows()) {
            const Answer& eye = *row.of;
            const Finding& finding = eye.findings[c];
            for (std::size_t i = 0; i < finding.effects.size(); ++i) damage[i].swing += finding.effects[i];
            for (std::size_t i = 0; i < finding.theta.size() && finding.queries > 0; ++i) {
                if (box[i].fixed()) continue;
                const double position = (finding.theta[i] - box[i].low) / (box[i].high - box[i].low);
                ++damage[i].searches;
                damage[i].low += position < 1.0 / 3 ? 1 : 0;
                damage[i].high += position > 2.0 / 3 ? 1 : 0;
            }
        }
    }
    return damage;
}

/// The last case of each sweep, which has its greatest strength.
std::map<std::size_t, const SearchCase*> sweeps_of(const Findings& findings) {
    std::map<std::size_t, const SearchCase*> sweeps;
    for (const SearchCase& each : findings.cases()) sweeps[each.sweep] = &each;
    return sweeps;
}

} // namespace

// Shards each bring their own, so they are ranked again.
std::vector<PicturedCase> exhibits_of(const SectionInputs& inputs, std::size_t sweep) {
    const Findings& findings = inputs.findings;
    std::vector<PicturedCase> pictured_cases = findings.pictured_cases();
    std::erase_if(pictured_cases,
                  [&](const PicturedCase& pictured) { return findings.cases()[pictured.case_index].sweep != sweep; });
    std::ranges::sort(pictured_cases, {}, [&](const PicturedCase& pictured) {
        const Answer& eye = findings.eye(pictured.image);
        const Severity severity =
            severity_of(eye, pictured.case_index, findings.cases()[pictured.case_index], findings.decision());
        return std::pair(severity, pictured.image);
    });
    pictured_cases.resize(std::min<std::size_t>(pictured_cases.size(), inputs.options.pictures));
    return pictured_cases;
}

void add_worst_cases(const SectionInputs& inputs, Summary& summary) {
    if (inputs.findings.pictured_cases().empty()) return;
    add(summary,
        {blocks::Heading{"The worst cases"}, blocks::Text{"Each pair is shown as the model saw it. Changed answers "
                                                          "come first: missed disease before the rest, and slight "
                                                          "perturbations before strong ones. The margin is how far the "
                                                          "right answer leads; at or below 0 it is lost.",
                                                          "note"}});
    for (const auto& [sweep, last] : sweeps_of(inputs.findings)) {
        add(summary, {blocks::Heading{last->perturbation, 2}});
        for (const PicturedCase& pictured : exhibits_of(inputs, sweep)) add(summary, {card(inputs.findings, pictured)});
    }
}

void add_damage(const SectionInputs& inputs, Summary& summary) {
    blocks::Table table{.columns = {{"Perturbation"},
                                    {"Parameter"},
                                    {"Share of the swing", "percent"},
                                    {"Worst case in its low third", "percent"},
                                    {"In its high third", "percent"}},
                        .caption = "The swing is how far the margin moves along a parameter, from a parabola fitted to "
                                   "the queries of each search. A "
                                   "search that breaks at once has too few to count."};
    std::vector<Value> plots;
    Value figures = Value::list();
    for (const auto& [sweep, last] : sweeps_of(inputs.findings)) {
        const std::vector<ParameterEffect> damage = damage_of(inputs.findings, sweep);
        const double total =
            std::transform_reduce(damage.begin(), damage.end(), 0.0, std::plus(), std::mem_fn(&ParameterEffect::swing));
        std::vector<std::size_t> order(last->box.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return damage[i].swing; });
        for (const std::size_t i : order) {
            const auto& [swing, low, high, searches] = damage[i];
            if (searches == 0) continue;
            table.rows.push_back(
                {last->perturbation, last->box[i].name, swing / total, low / searches, high / searches});
            figures.push(Value::table({{"perturbation", last->perturbation},
                                       {"parameter", last->box[i].name},
                                       {"share_of_swing", swing / total},
                                       {"worst_in_low_third", low / searches},
                                       {"worst_in_high_third", high / searches}}));
        }
        int maps = 0;
        for (const PicturedCase& pictured : exhibits_of(inputs, sweep))
            if (pictured.map && maps++ < inputs.options.maps) plots.emplace_back(map_plot(inputs.findings, pictured));
    }
    summary.figures.set("parameters", figures);
    if (table.rows.empty()) return;
    add(summary, {blocks::Heading{"Which parameters do the damage"}});
    summary.blocks.insert(summary.blocks.end(), plots.begin(), plots.end());
    add(summary, {table});
}

} // namespace fovea::robustness
