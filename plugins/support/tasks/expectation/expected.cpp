#include "tasks/expectation/expected.hpp"

#include "io/tables/read.hpp"
#include "tasks/decision/calibration.hpp"
#include "tasks/pipeline/names.hpp"

#include <fmt/ranges.h>

#include <numeric>

namespace fovea::expectation {
namespace fs = std::filesystem;
namespace {

struct Columns {
    std::string form;
    std::vector<std::size_t> places;
    bool of_sigmoids = false;
};

std::optional<std::vector<std::size_t>> one_for_each(const tables::Table& table, const std::string& prefix,
                                                     const std::vector<std::string>& names) {
    std::vector<std::size_t> places;
    for (const std::string& name : names)
        if (const auto place = table.find(prefix + name)) places.push_back(*place);
    return !names.empty() && places.size() == names.size() ? std::optional(places) : std::nullopt;
}

/// A column for each name, or for each index.
std::optional<Columns> columns_for(const tables::Table& table, const std::vector<std::string>& given,
                                   bool of_sigmoids) {
    std::vector<std::string> numbers(given.size());
    for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = std::to_string(i);
    for (const auto& [prefix, form] :
         {std::pair{"logit_", "logits"}, {"p_", "probabilities"}, {"prob_", "probabilities"}})
        for (const auto& names : {given, numbers})
            if (const auto places = one_for_each(table, prefix, names)) return Columns{form, *places, of_sigmoids};
    return std::nullopt;
}

Columns find_columns(const tables::Table& table, const pipeline::Decision& decision) {
    const std::vector<std::string>& classes = decision.classes();
    if (decision.scores()) {
        if (const auto place = table.find("score")) return {"scores", {*place}};
    } else {
        if (const auto columns = columns_for(table, decision.sigmoids(), true)) return *columns;
        if (const auto columns = columns_for(table, classes, false)) return *columns;
        for (const auto& [name, form] : {std::pair{"logit", "logits"}, {"probability", "probabilities"}})
            if (const auto place = table.find(name); place && classes.size() == 2) return {form, {*place}};
    }
    if (const auto place = table.find("predicted"); place && !classes.empty()) return {"answers", {*place}};
    throw InputError(fmt::format(
        "{} has no columns to compare with; it has: {:.300}\nit needs {}", table.origin(),
        fmt::to_string(fmt::join(table.header(), ", ")),
        decision.scores() ? "score"
                          : fmt::format("logit_CLASS or p_CLASS for each class (such as p_{}), or predicted",
                                        (decision.sigmoids().empty() ? classes : decision.sigmoids()).front())));
}

/// Finds an image by its name, or by the end of a longer path, or by its file's name alone if that is unique.
class ImageFinder {
public:
    explicit ImageFinder(const std::vector<Item>& items) {
        for (std::size_t i = 0; i < items.size(); ++i) {
            const fs::path name = items[i].name;
            exact_[name.string()] = i;
            for (const fs::path& loose : {fs::path(name).replace_extension(), name.filename(), name.stem()})
                if (const auto [entry, added] = loose_.try_emplace(loose.string(), i); entry->second != i)
                    entry->second.reset();
        }
    }

    std::optional<std::size_t> operator()(std::string id) const {
        if (id.starts_with('\'') && !exact_.contains(id)) id.erase(0, 1); // as in our own images.csv
        if (!exact_.contains(id)) std::ranges::replace(id, '\\', '/');
        if (const auto found = loose_.find(id); found != loose_.end() && !exact_.contains(id)) return found->second;
        for (;; id.erase(0, id.find('/') + 1)) {
            if (const auto found = exact_.find(id); found != exact_.end()) return found->second;
            if (id.find('/') == std::string::npos) return std::nullopt;
        }
    }

private:
    std::map<std::string, std::size_t> exact_;
    std::map<std::string, std::optional<std::size_t>> loose_;
};

/// Only the differences between logits matter, and a model that ends in softmax has lost their sum.
void centre(std::vector<double>& logits) {
    const double mean = std::reduce(logits.begin(), logits.end()) / static_cast<double>(logits.size());
    for (double& logit : logits) logit -= mean;
}

std::vector<double> one_hot(int answer, const pipeline::Decision& decision) {
    std::vector<double> row(decision.answers().size());
    row[answer] = 1;
    return row;
}

} // namespace

Expected::Expected(const fs::path& file, const pipeline::Setup& setup) : decision_(&setup.decision) {
    const tables::Table table = tables::read(file, {"image"});
    const Columns columns = find_columns(table, setup.decision);
    form_ = columns.form;
    of_sigmoids_ = columns.of_sigmoids;
    last_only_ = columns.places.size() == 1 && (form_ == "logits" || form_ == "probabilities");

    std::vector<std::vector<double>> numbers;
    if (form_ != "answers")
        for (const std::size_t place : columns.places) numbers.push_back(table.numbers(place));
    const ImageFinder find_image(setup.data.items());
    const std::size_t names = table.column("image");
    for (std::size_t r = 0; r < table.rows().size(); ++r) {
        const tables::Row& cells = table.rows()[r];
        const std::optional<std::size_t> image = find_image(std::string(cells[names]));
        if (!image) {
            ++unpaired_rows_;
            continue;
        }
        if (rows_.contains(*image))
            throw InputError(fmt::format("{}: {} is listed twice", table.place(cells), cells[names]));
        std::vector<double>& row = rows_[*image];
        for (const std::vector<double>& column : numbers) row.push_back(column[r]);
        if (form_ == "logits" && !last_only_ && !of_sigmoids_) centre(row);
        if (form_ != "answers") continue;
        const std::string given(cells[columns.places.front()]);
        const std::optional<int> answer = setup.decision.answer_for(given);
        if (!answer) throw InputError(fmt::format("{}: the model has no answer \"{}\"", table.place(cells), given));
        row = one_hot(*answer, setup.decision);
    }
    if (rows_.empty())
        throw InputError(
            fmt::format("{} names none of the run's images\nits column `image` should hold names such as {}",
                        table.origin(), setup.data.items().front().name));
}

double Expected::usual_tolerance() const {
    return form_ == "logits" ? 0.05 : 0.01;
}

std::vector<double> Expected::as_row(std::span<const float> outputs) const {
    if (form_ == "scores") return {decision_->score(outputs)};
    if (form_ == "answers") return one_hot(decision_->answer(outputs), *decision_);
    if (of_sigmoids_) {
        std::vector<double> row = decision_->sigmoid_logits(outputs);
        if (form_ == "probabilities") std::ranges::transform(row, row.begin(), calibration::logistic);
        return row;
    }
    std::vector<double> row = form_ == "logits" ? decision_->logits(outputs) : decision_->class_probabilities(outputs);
    if (last_only_) return {form_ == "logits" ? row[1] - row[0] : row[1]};
    if (form_ == "logits") centre(row);
    return row;
}

double difference(std::span<const double> a, std::span<const double> b) {
    double largest = 0;
    for (std::size_t i = 0; i < a.size(); ++i) largest = std::max(largest, std::abs(a[i] - b[i]));
    return largest;
}

} // namespace fovea::expectation
