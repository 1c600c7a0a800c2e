// What the search records and the summary reads. Stored runs hold these keys, so they only ever grow.
#pragma once

#include <fovea/perturbation.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace fovea::pipeline {

enum class Verdict { wrong, broken, undecided, robust };
inline constexpr std::array<std::string_view, 4> verdict_names{"wrong", "broken", "undecided", "robust"};

inline std::string_view name_of(Verdict verdict) {
    return verdict_names.at(static_cast<std::size_t>(verdict));
}

/// The value of each parameter of a box.
using Theta = std::vector<double>;

/// One perturbation at one strength, searched by one optimizer.
struct Case {
    std::string perturbation;
    Value strength; ///< null if the perturbation has none
    std::string optimizer;
    std::size_t sweep = 0; ///< which [[perturbation]] it comes from
    Box box = {};

    std::string strength_text() const { return strength.is_null() ? "" : fmt::to_string(strength.number()); }
    /// "geometric 0.05".
    std::string title() const { return strength.is_null() ? perturbation : perturbation + ' ' + strength_text(); }

    Value to_value() const {
        return Value::table({{"perturbation", perturbation},
                             {"strength", strength},
                             {"optimizer", optimizer},
                             {"sweep", sweep},
                             {"box", box}});
    }
    static Case from_value(const Value& value) {
        return {value["perturbation"].text(), value["strength"], value["optimizer"].text(),
                value["sweep"].as<std::size_t>(), value["box"].as<Box>()};
    }
};

/// Uniform samples taken after a `robust` verdict.
struct Audit {
    int samples = 0;
    int below_bound = 0;
    bool overturned = false;

    Value to_value() const {
        return Value::table({{"samples", samples}, {"below_bound", below_bound}, {"overturned", overturned}});
    }
    static Audit from_value(const Value& value) {
        return {value["samples"].as<int>(), value["below_bound"].as<int>(), value["overturned"].as<bool>()};
    }
};

/// A second, deeper search after a `robust` verdict.
struct Recheck {
    std::int64_t queries = 0;
    bool overturned = false;

    Value to_value() const { return Value::table({{"queries", queries}, {"overturned", overturned}}); }
    static Recheck from_value(const Value& value) {
        return {value["queries"].as<std::int64_t>(), value["overturned"].as<bool>()};
    }
};

/// What became of one image in one case.
struct Finding {
    Verdict verdict = Verdict::wrong;
    double margin = undefined; ///< the least seen, at `theta`, where the model gave `answer`
    int answer = 0;
    Theta theta = {};
    double bound = undefined;
    std::int64_t queries = 0;
    double seconds = 0;
    std::vector<double> effects = {}; ///< how far each parameter swings the margin; empty after too few queries
    std::optional<Audit> audit = {};
    std::optional<Recheck> recheck = {};
    double broken_share = undefined; ///< of the uniform samples that `chance` asks for
    bool flat = false;               ///< the margins were tied or clipped, and so gave no bound
    bool rejected = false;           ///< the quality check rejects the image at `theta`, so `answer` is the true one

    Value to_value() const {
        return Value::table({{"verdict", name_of(verdict)},
                             {"margin", margin},
                             {"answer", answer},
                             {"theta", theta},
                             {"bound", bound},
                             {"queries", queries},
                             {"seconds", seconds},
                             {"effects", effects},
                             {"audit", audit},
                             {"recheck", recheck},
                             {"broken_share", broken_share},
                             {"flat", flat},
                             {"rejected", rejected ? Value(true) : Value()}});
    }
    static Finding from_value(const Value& value) {
        const auto verdict = std::ranges::find(verdict_names, value["verdict"].text()) - verdict_names.begin();
        return {static_cast<Verdict>(verdict),
                value["margin"].number(),
                value["answer"].as<int>(),
                value["theta"].as<Theta>(),
                value["bound"].number(),
                value["queries"].as<std::int64_t>(),
                value["seconds"].number(),
                value["effects"].as<std::vector<double>>(),
                value["audit"].as<std::optional<Audit>>(),
                value["recheck"].as<std::optional<Recheck>>(),
                value["broken_share"].number(),
                value["flat"].value_or(false),
                value["rejected"].value_or(false)};
    }
};

/// Where an image's critical strength lies.
struct Bracket {
    double low = undefined;   ///< the greatest strength below `high` that was searched without a break
    double high = undefined;  ///< the least that breaks it; undefined if none in range does
    std::int64_t queries = 0; ///< beyond those of the listed strengths

    Value to_value() const { return Value::table({{"low", low}, {"high", high}, {"queries", queries}}); }
    static Bracket from_value(const Value& value) {
        return {value["low"].number(), value["high"].number(), value["queries"].as<std::int64_t>()};
    }
};

/// All that is known of one image.
struct Eye {
    int truth = 0; ///< the right answer; without a label, the clean one
    int predicted = 0;
    double margin = undefined;
    std::vector<Finding> findings = {}; ///< one for each Case; none if the quality check rejects the image as taken
    std::vector<Bracket> brackets = {}; ///< with `critical`, one for each Case; the strengths of a sweep share theirs

    Value to_value() const {
        return Value::table({{"truth", truth},
                             {"predicted", predicted},
                             {"margin", margin},
                             {"findings", findings},
                             {"brackets", brackets}});
    }
    static Eye from_value(const Value& value) {
        return {value["truth"].as<int>(), value["predicted"].as<int>(), value["margin"].number(),
                value["findings"].as<std::vector<Finding>>(), value["brackets"].as<std::vector<Bracket>>()};
    }
};

} // namespace fovea::pipeline
