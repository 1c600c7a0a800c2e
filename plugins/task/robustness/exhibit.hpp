// The worst cases that a report shows, as the search records them.
#pragma once

#include "pipeline/decision.hpp"
#include "records.hpp"

namespace fovea::robustness {

inline constexpr const char* gallery_prefix = "gallery/";

/// What the perturbation of a case says of itself.
struct Description {
    std::string words; ///< completes "the photograph is"
    bool at_camera = false;
    bool smooth = true;

    Value to_value() const { return Value::table({{"words", words}, {"at_camera", at_camera}, {"smooth", smooth}}); }
    static Description from_value(const Value& value) {
        return {value["words"].text(), value["at_camera"].as<bool>(), value["smooth"].as<bool>()};
    }
};

/// The margin over two parameters of a box, with the others held at the worst case.
struct MarginMap {
    std::size_t x = 0; ///< places in the box
    std::size_t y = 0;
    std::vector<std::vector<double>> rows = {}; ///< from the lowest y up

    Value to_value() const { return Value::table({{"x", x}, {"y", y}, {"rows", rows}}); }
    static MarginMap from_value(const Value& value) {
        return {value["x"].as<std::size_t>(), value["y"].as<std::size_t>(),
                value["rows"].as<std::vector<std::vector<double>>>()};
    }
};

/// One image in one case, with its pictures.
struct Exhibit {
    std::size_t image = 0; ///< its place in the data
    std::size_t case_index = 0;
    std::string before = {}; ///< files in the run directory
    std::string after = {};
    std::optional<MarginMap> map = {};

    Value to_value() const {
        return Value::table(
            {{"image", image}, {"case", case_index}, {"before", before}, {"after", after}, {"map", map}});
    }
    static Exhibit from_value(const Value& value) {
        return {value["image"].as<std::size_t>(), value["case"].as<std::size_t>(), value["before"].text(),
                value["after"].text(), value["map"].as<std::optional<MarginMap>>()};
    }
};

/// Lower is more alarming: a break before a near miss; a diseased eye called healthy before any other; a break at
/// a slight strength before one at a great strength; then the least margin.
using Alarm = std::tuple<bool, bool, double, double>;

inline Alarm alarm_of(const Eye& eye, std::size_t case_index, const Case& where, const pipeline::Decision& decision) {
    const Finding& finding = eye.findings[case_index];
    const bool disease_missed = !decision.healthy(eye.truth) && decision.healthy(finding.answer);
    const bool broken = finding.verdict == Verdict::broken;
    return {!broken, !(broken && disease_missed), broken ? where.strength.value_or(0.0) : 0, finding.margin};
}

} // namespace fovea::robustness
