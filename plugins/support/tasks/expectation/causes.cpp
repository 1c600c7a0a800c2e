#include "tasks/expectation/causes.hpp"

#include "io/json.hpp"
#include "tasks/decision/calibration.hpp"
#include "tasks/expectation/recipes.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace fovea::expectation {
namespace {

using Row = std::vector<double>;
using Rows = std::map<std::size_t, Row>;

/// The class names in the order of the model's outputs, if some other order makes the rows agree.
std::optional<std::vector<std::string>> other_order(const std::vector<std::string>& names, const Rows& ours,
                                                    const Rows& theirs, double allowed) {
    if (ours.begin()->second.size() != names.size()) return std::nullopt;
    std::vector<std::string> order;
    for (std::size_t output = 0; output < names.size(); ++output) {
        std::vector<double> errors(names.size());
        for (const auto& [image, row] : ours)
            for (std::size_t column = 0; column < names.size(); ++column)
                errors[column] += std::abs(row[output] - theirs.at(image)[column]);
        const auto best = std::ranges::min_element(errors);
        if (*best > allowed * static_cast<double>(ours.size())) return std::nullopt;
        order.push_back(names[best - errors.begin()]);
    }
    const bool permutation = std::set(order.begin(), order.end()).size() == names.size();
    return permutation && order != names ? std::optional(order) : std::nullopt;
}

/// Tries explanations on the few images that are furthest off.
class Trials {
public:
    Trials(Host host, pipeline::Setup& setup, const Expected& expected, const Rows& ours, double tolerance)
        : host_(host), setup_(&setup), expected_(&expected), own_(setup), tolerance_(tolerance) {
        const auto gap = [&](std::size_t image) { return difference(ours.at(image), expected.rows().at(image)); };
        for (const auto& [image, row] : ours) images_.push_back(image);
        std::ranges::stable_sort(images_, std::greater(), gap);
        images_.resize(std::min<std::size_t>(images_.size(), 3));
        gap_ = gap(images_.front());
    }

    /// The same outputs, turned into probabilities in another way.
    std::optional<std::string> other_probabilities() const {
        if (expected_->form() != "probabilities") return std::nullopt;
        Rows raw;
        for (const std::size_t image : images_) {
            const std::span<const float> outputs = outputs_for(setup_->predictor, own_, image);
            raw[image].assign(outputs.begin(), outputs.end());
        }
        const auto agrees = [&](const auto& theirs_of, double tolerance) {
            return std::ranges::all_of(images_, [&](std::size_t image) {
                const Row& row = theirs_of(raw.at(image));
                const Row& theirs = expected_->rows().at(image);
                return row.size() == theirs.size() && difference(row, theirs) <= tolerance;
            });
        };
        const auto sigmoids = [](Row row) {
            std::ranges::transform(row, row.begin(), calibration::logistic);
            return row;
        };
        const auto percentages = [&](const Row& outputs) {
            Row row = expected_->as_row(std::vector<float>(outputs.begin(), outputs.end()));
            for (double& probability : row) probability *= 100;
            return row;
        };
        const std::string problem = R"(model.problem = "multi-label" or "ordinal")";
        if (agrees(sigmoids, tolerance_)) return "one sigmoid for each output, not a softmax: try " + problem;
        if (agrees(std::identity(), tolerance_))
            return R"(that the model gives probabilities itself: try model.output = "probabilities")" +
                   (raw.begin()->second.size() > 1 ? ", with " + problem + " unless they add up to 1" : "");
        if (agrees(percentages, 100 * tolerance_)) return "that the table holds percentages: divide them by 100";
        return std::nullopt;
    }

    /// Another of the ways to read the weights that the model names.
    std::optional<std::string> other_reading() const {
        for (const Value& keys : setup_->predictor.info().alternatives) {
            try {
                pipeline::Predictor other(host_, Value(setup_->predictor.model().options()).update(keys));
                if (other.info().outputs != setup_->predictor.info().outputs || other.fit().size != own_.fit.size ||
                    gap_of(other, own_, gap_) > tolerance_)
                    continue;
            } catch (const InputError&) {
                continue; // such as a second network that has no head
            }
            std::vector<std::string> settings;
            for (const std::string& key : keys.keys())
                settings.push_back(fmt::format("model.{} = {}", key, files::write_json(keys[key])));
            return fmt::format("another reading of the weights: try {}", fmt::join(settings, " and "));
        }
        return std::nullopt;
    }

    /// Changes one step of the preparation after another, for as long as that helps.
    std::optional<std::string> other_recipe() const {
        constexpr int most_changes = 3;
        constexpr double clear_gain = 0.8;
        Recipe best = own_;
        double least = gap_;
        for (int change = 0; change < most_changes && least > tolerance_; ++change) {
            const double before = least;
            for (const Recipe& recipe : neighbours(best, own_)) {
                const double gap = gap_of(setup_->predictor, recipe, clear_gain * least);
                if (gap >= clear_gain * least) continue;
                least = gap;
                best = recipe;
                if (least <= tolerance_ / 100) break;
            }
            if (least == before) break;
        }
        // An explanation must remove most of the difference.
        if (least > std::max(tolerance_, gap_ / 5)) return std::nullopt;
        return advice_for(best, own_) +
               (least > tolerance_ ? fmt::format(", though a difference of {:.2g} remains", least) : "");
    }

private:
    std::span<const float> outputs_for(pipeline::Predictor& predictor, const Recipe& recipe, std::size_t image) const {
        host_.throw_if_cancelled();
        const pipeline::Loaded loaded = setup_->data.load(image, recipe.fit, {}, recipe.exif);
        return predictor.forward(1, [&](std::size_t, Image out) {
            if (loaded.skipped.empty()) renormalise(loaded.picture, own_, recipe, out);
        });
    }

    /// The largest difference, or the first that is beyond `limit`.
    double gap_of(pipeline::Predictor& predictor, const Recipe& recipe, double limit) const {
        double largest = 0;
        for (const std::size_t image : images_) {
            const std::span<const float> outputs = outputs_for(predictor, recipe, image);
            if (!std::ranges::all_of(outputs, [](float output) { return std::isfinite(output); })) return gap_;
            largest = std::max(largest, difference(expected_->as_row(outputs), expected_->rows().at(image)));
            if (largest >= limit) break;
        }
        return largest;
    }

    Host host_;
    pipeline::Setup* setup_;
    const Expected* expected_;
    Recipe own_;
    double tolerance_;
    std::vector<std::size_t> images_;
    double gap_ = 0;
};

} // namespace

std::string likely_cause(Host host, pipeline::Setup& setup, const Expected& expected, const Rows& ours,
                         double tolerance) {
    const std::vector<std::string>& names =
        expected.form() == "answers" ? setup.decision.answers() : setup.decision.classes();
    if (const auto order = other_order(names, ours, expected.rows(), tolerance))
        return fmt::format("another class order: try model.classes = [{:?}]", fmt::join(*order, ", "));

    const Trials trials(host, setup, expected, ours, tolerance);
    for (const auto find : {&Trials::other_probabilities, &Trials::other_reading, &Trials::other_recipe})
        if (const std::optional<std::string> advice = (trials.*find)()) return *advice;
    return "no common class order, orientation, normalisation or resize, since none explains it: compare the weights, "
           "the input size and the filters";
}

} // namespace fovea::expectation
