#include "plot.hpp"

#include "marks.hpp"
#include "markup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace fovea::html {
namespace {

// In pixels. The plot is about as wide as a phone, so that its text is readable there.
constexpr double width = 400;
constexpr double top = 10;
constexpr double bottom = 236;
constexpr double right = width - 18;
constexpr double line_height = 18;

/// A generous guess, as the reader's font is unknown.
double width_of(std::string_view text) {
    return 7.2 * std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xc0U) != 0x80U; });
}

/// Text that would be wider than `room` is squeezed into it.
std::string text_at(double x, double y, std::string_view text, std::string_view attributes, double room = width) {
    const std::string squeeze =
        0.88 * width_of(text) > room ? fmt::format(R"( textLength="{}" lengthAdjust="spacingAndGlyphs")", room) : "";
    return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" {}{}>{}</text>)", x, y, attributes, squeeze, escape(text));
}

std::pair<Scale, Scale> scales_of(const Value& block, const std::vector<Trace>& traces) {
    std::vector<double> xs;
    std::vector<double> ys;
    for (const auto& [series, look, bar, nudge] : traces) {
        for (const double x : series.x) xs.insert(xs.end(), {x + bar.low, x + bar.high});
        for (const auto* values : {&series.y, &series.low, &series.high})
            ys.insert(ys.end(), values->begin(), values->end());
        if (series.style == "bars") ys.push_back(0);
    }
    for (const Value& corners : block["rectangles"].items())
        for (std::size_t i = 0; i < corners.size(); ++i) (i % 2 == 0 ? xs : ys).push_back(corners.at(i).number());

    Scale x(block["x"], xs);
    Scale y(block["y"], ys);
    double widest = 20;
    for (const Tick& tick : y.ticks()) widest = std::max(widest, width_of(tick.label));
    x.place(std::ceil(widest) + 32, right);
    y.place(bottom, top);
    return {x, y};
}

std::string draw_axes(const Value& block, const Scale& x, const Scale& y) {
    const double left = x.pixels().low;
    std::string grid;
    std::string frame = fmt::format("M{} {}H{}", left, bottom, right);
    std::string labels;
    for (const Tick& tick : y.ticks()) {
        grid += fmt::format("M{} {:.1f}H{}", left, y(tick.value), right);
        labels += text_at(left - 7, y(tick.value) + 4, tick.label, R"(text-anchor="end")");
    }
    double taken = 0;
    for (const Tick& tick : x.ticks()) {
        frame += fmt::format("M{:.1f} {}v4", x(tick.value), bottom);
        const double half = width_of(tick.label) / 2;
        const double centre = std::min(x(tick.value), width - half);
        if (centre - half < taken) continue;
        labels += text_at(centre, bottom + 18, tick.label, R"(text-anchor="middle")");
        taken = centre + half + 4;
    }
    return fmt::format(
               R"(<g stroke="currentColor"><path d="{}" stroke-opacity=".11"/><path d="{}" stroke-opacity=".5"/>)"
               R"(</g><g fill-opacity=".72">{}</g>)",
               grid, frame, labels) +
           text_at((left + right) / 2, bottom + 37, block["x"]["label"].value_or(""), R"(text-anchor="middle")",
                   right - left) +
           text_at(-(top + bottom) / 2, 12, block["y"]["label"].value_or(""),
                   R"svg(text-anchor="middle" transform="rotate(-90)")svg", bottom);
}

std::string draw_rectangles(const Value& rectangles, const Scale& x, const Scale& y) {
    std::string path;
    for (const Value& each : rectangles.items()) {
        const auto at = [&](std::size_t i) { return (i % 2 == 0 ? x : y)(each.at(i).number()); };
        if (!std::isnan(at(0) + at(1) + at(2) + at(3)))
            path += fmt::format("M{0:.1f} {1:.1f}H{2:.1f}V{3:.1f}H{0:.1f}z", at(0), at(1), at(2), at(3));
    }
    if (path.empty()) return path;
    return fmt::format(R"(<path d="{}" fill="none" stroke="currentColor" stroke-opacity=".5" stroke-width=".6"/>)",
                       path);
}

/// The parts below the axes move `foot`, the lowest baseline so far, down.
std::string draw_colour_bar(const Value& field, double left, double& foot) {
    Range range{undefined, undefined};
    for (const Value& row : field["rows"].items())
        for (const double value : row.as<std::vector<double>>())
            if (std::isfinite(value)) range = {std::fmin(range.low, value), std::fmax(range.high, value)};
    if (std::isnan(range.low)) return "";
    Scale scale(Value::table({{"range", range}}), {range.low});
    scale.place(left, right);
    std::vector<double> ramp(200);
    for (std::size_t i = 0; i < ramp.size(); ++i) ramp[i] = std::lerp(range.low, range.high, i / (ramp.size() - 1.0));

    std::string svg = draw_field({ramp}, scale.pixels(), {foot + 22, foot + 13});
    for (const Tick& tick : scale.ticks())
        svg += text_at(scale(tick.value), foot + 36, tick.label, R"(text-anchor="middle" fill-opacity=".72")");
    foot += 53;
    return svg +
           text_at((left + right) / 2, foot, field["label"].value_or(""), R"(text-anchor="middle")", right - left);
}

std::string draw_legend(const std::vector<Trace>& traces, double left, double& foot) {
    std::string svg;
    double x = width;
    for (const Trace& trace : traces) {
        if (trace.series.name.empty()) continue;
        const double needed = 26 + width_of(trace.series.name);
        if (x + needed > width) {
            foot += svg.empty() ? line_height + 6 : line_height;
            x = left;
        }
        svg += fmt::format(R"(<g class="marks">{}</g>)", draw_key(trace, x + 10, foot - 4)) +
               text_at(x + 26, foot, trace.series.name, "", width - x - 26);
        x += needed + 14;
    }
    return svg;
}

} // namespace

std::string render_plot(const Value& block, std::size_t number) {
    const std::vector<Trace> traces = traces_of(block);
    const auto [x, y] = scales_of(block, traces);
    const double left = x.pixels().low;

    std::string marks = draw_rectangles(block["rectangles"], x, y);
    for (const bool behind : {true, false})
        for (const Trace& trace : traces)
            if ((trace.series.style == "guide" || trace.series.style == "bars") == behind)
                marks += draw_trace(trace, x, y);

    std::string svg = draw_axes(block, x, y);
    double foot = bottom + 37;
    if (block.has("field")) {
        svg += draw_field(block["field"]["rows"].as<std::vector<std::vector<double>>>(), x.pixels(), y.pixels());
        svg += draw_colour_bar(block["field"], left, foot);
    }
    // The clip leaves room for a marker on the edge of the range.
    svg += fmt::format(R"svg(<clipPath id="plot-{0}"><rect x="{1}" y="{2}" width="{3}" height="{4}"/></clipPath>)svg"
                       R"svg(<g class="marks" clip-path="url(#plot-{0})">{5}</g>)svg",
                       number, left - 9, top - 5, right - left + 18, bottom - top + 10, marks);
    svg += draw_legend(traces, left, foot);
    return figure(block, R"(class="plot")",
                  fmt::format(R"(<svg viewBox="0 0 {} {}" role="img" aria-label="{}" fill="currentColor" )"
                              R"(font-family="Helvetica, Arial, sans-serif" font-size="13">{}</svg>)",
                              width, foot + 6, escape(block, "title"), svg));
}

} // namespace fovea::html
