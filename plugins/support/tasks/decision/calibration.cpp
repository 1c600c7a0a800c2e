#include "tasks/decision/calibration.hpp"

#include "io/bytes.hpp"
#include "io/json.hpp"
#include "tasks/stored/calibrator.hpp"

#include <fmt/format.h>

namespace fovea::calibration {
namespace {

constexpr int format = 2;

bool is_own_key(const std::string& key) {
    return key != "type" && key != "fitted" && key != "prevalence";
}

Calibrator plugin_of(Host host, const Fitted& fitted) {
    return fitted.plugin ? *fitted.plugin
                         : Calibrator(host, Value::table({{"type", fitted.type}}).update(fitted.options));
}

/// A key that stands at its default may not have been given at all.
void warn_of_overruled_keys(Host host, const Value& table, const Fitted& fitted) {
    const Value stored = Value::table({{"type", fitted.type}}).update(fitted.options);
    const Value defaults = Calibrator(host, Value::table()).options();
    for (const std::string& key : table.keys())
        if ((key == "type" || is_own_key(key)) && table[key] != defaults[key] &&
            table[key] != (stored.has(key) ? stored : fitted.fit)[key])
            host.warn(
                fmt::format("calibrator.{} is not used, because {} was fitted otherwise\nleave it out, or fit anew",
                            key, table["fitted"].text()));
}

} // namespace

Value options_beside(const Value& fit, const Calibrator& calibrator) {
    Value kept;
    const Value& options = calibrator.options();
    for (const std::string& key : options.keys())
        if (is_own_key(key) && options[key] != fit[key]) kept.set(key, options[key]);
    return kept;
}

double logit(double probability) {
    return std::log(probability / (1 - probability));
}

double logistic(double log_odds) {
    return 1 / (1 + std::exp(-log_odds));
}

Value threshold_figures(double threshold, bool of_classifier) {
    if (!of_classifier) return Value::table({{"threshold", threshold}});
    return Value::table({{"threshold", logistic(threshold)}, {"threshold_log_odds", threshold}});
}

std::string Fitted::threshold_in_words() const {
    if (!of_classifier) return fmt::format("a score of {:.4g}", threshold);
    return fmt::format("a raw probability of {:.4g} (log odds {:.4g})", logistic(threshold), threshold);
}

Value Fitted::to_value() const {
    return Value::table({{"format", 1},
                         {"type", type},
                         {"options", options},
                         {"fit", fit},
                         {"diseased_share", diseased_share},
                         {"prevalence", prevalence}})
        .update(threshold_figures(threshold, of_classifier))
        .update(Value::table({{"support", support}, {"weights", weights}, {"healthy", healthy}}))
        .update(of_classifier ? Value::table({{"groups", groups}, {"select", select}}) : Value());
}

Value Fitted::to_file() const {
    return to_value().set("format", format).set("fitted_to", fitted_to);
}

Fitted Fitted::from_value(const Value& value) {
    refuse_newer_format(value, format, "it");
    for (const char* key : {"format", "type", "fit", "diseased_share", "threshold", "support"})
        if (!value.has(key)) throw InputError(fmt::format("it has no \"{}\"", key));
    if (value["support"].size() != 2) throw InputError("its \"support\" is not two numbers");
    Fitted fitted{value["type"].text(),
                  value["fit"],
                  value["diseased_share"].number(),
                  value["prevalence"].as<std::optional<double>>(),
                  value["threshold"].number(),
                  value["support"].as<Range>(),
                  value["weights"].value_or(""),
                  value["healthy"].as<std::vector<std::string>>(),
                  value.has("threshold_log_odds"),
                  value["groups"].as<decltype(groups)>(),
                  value["select"].value_or(""),
                  value["options"]};
    fitted.fitted_to = stored::calibrator_provenance(value);
    if (fitted.of_classifier) {
        const double log_odds = value["threshold_log_odds"].number();
        if (!(std::abs(logistic(log_odds) - fitted.threshold) < 1e-9))
            throw InputError(R"(its "threshold" and "threshold_log_odds" disagree)");
        fitted.threshold = log_odds;
    }
    if (!std::isfinite(logit(fitted.diseased_share) + logit(fitted.prevalence.value_or(0.5))))
        throw InputError(R"(its "diseased_share" and "prevalence" must lie between 0 and 1)");
    return fitted;
}

Fitted read_fitted(Host host, const Value& table) {
    const auto options = read_shared<CalibratorOptions>(table);
    if (options.fitted.empty())
        throw InputError(
            "[calibrator] needs `fitted` here\nset it to the calibrator.json that the task \"calibrate\" wrote");
    const Value document = files::parse_json(files::read_bytes(options.fitted), options.fitted.string());
    try {
        auto fitted = document.as<Fitted>();
        if (options.prevalence) fitted.prevalence = options.prevalence;
        fitted.plugin = plugin_of(host, fitted);
        warn_of_overruled_keys(host, table, fitted);
        // A damaged fit, or a missing plugin, must show before any work.
        probabilities(host, fitted, std::vector{fitted.support.low, fitted.threshold, fitted.support.high});
        return fitted;
    } catch (const Error& error) {
        throw InputError(fmt::format("cannot use the calibrator in {}: {}\nthe task \"calibrate\" writes such a file",
                                     options.fitted.string(), error.what()));
    }
}

std::vector<double> probabilities(Host host, const Fitted& fitted, std::span<const double> scores) {
    const double shift = logit(fitted.prevalence.value_or(fitted.diseased_share)) - logit(fitted.diseased_share);
    std::vector<double> values = plugin_of(host, fitted).log_odds(fitted.fit, scores);
    for (double& value : values) value = logistic(value + shift);
    return values;
}

} // namespace fovea::calibration
