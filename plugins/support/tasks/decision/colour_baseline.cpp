#include "tasks/decision/colour_baseline.hpp"

#include "io/bytes.hpp"
#include "io/json.hpp"
#include "tasks/identity/trained.hpp"

#include <Eigen/Cholesky>

#include <algorithm>
#include <cmath>

namespace fovea::pipeline {
namespace {

constexpr std::size_t colour_count = 7;

struct Moments {
    void add(double value) {
        ++count;
        sum += value;
        squares += value * value;
    }
    double mean() const { return sum / std::max(count, 1.0); }
    double variance() const { return std::max(0.0, squares / std::max(count, 1.0) - mean() * mean()); }

    double count = 0;
    double sum = 0;
    double squares = 0;
};

} // namespace

std::vector<double> colours_of(ConstImage image) {
    std::vector<double> colours(colour_count);
    for (int c = 0; c < 3; ++c) {
        Moments channel;
        for (const float value : image.plane(c)) channel.add(value);
        colours[c] = channel.mean();
        colours[3 + c] = std::sqrt(channel.variance());
    }
    const auto grey = [&](int y, int x) { return (image(0, y, x) + image(1, y, x) + image(2, y, x)) / 3; };
    Moments laplacian;
    for (int y = 1; y + 1 < image.height; ++y)
        for (int x = 1; x + 1 < image.width; ++x)
            laplacian.add(grey(y - 1, x) + grey(y + 1, x) + grey(y, x - 1) + grey(y, x + 1) - 4 * grey(y, x));
    colours.back() = std::log(laplacian.variance() + 1e-10);
    return colours;
}

ColourBaseline ColourBaseline::fit(const std::vector<std::vector<double>>& healthy) {
    const auto count = static_cast<double>(healthy.size());
    ColourBaseline baseline{.mean = std::vector<double>(colour_count)};
    for (const std::vector<double>& eye : healthy)
        for (std::size_t i = 0; i < colour_count; ++i) baseline.mean[i] += eye.at(i) / count;
    // The diagonal gains a little, so that few eyes, or grey ones, still have an inverse.
    Eigen::MatrixXd covariance = 1e-10 * Eigen::MatrixXd::Identity(colour_count, colour_count);
    for (const std::vector<double>& eye : healthy)
        for (std::size_t i = 0; i < colour_count; ++i)
            for (std::size_t j = 0; j < colour_count; ++j)
                covariance(i, j) +=
                    (eye[i] - baseline.mean[i]) * (eye[j] - baseline.mean[j]) / count * (i == j ? 1.0001 : 1);
    const Eigen::MatrixXd whitening =
        covariance.llt().matrixL().solve(Eigen::MatrixXd::Identity(colour_count, colour_count));
    for (std::size_t i = 0; i < colour_count; ++i)
        for (std::size_t j = 0; j < colour_count; ++j) baseline.whitening.push_back(whitening(i, j));
    return baseline;
}

std::optional<ColourBaseline> ColourBaseline::of_model(Host host, const Instance& model) {
    const std::filesystem::path file = beside_weights(model.options(), colour_baseline_file);
    if (file.empty()) return std::nullopt;
    host.depend_on(file);
    const Value stored = files::parse_json(files::read_bytes(file), file);
    refuse_newer_format(stored, ColourBaseline().format, file);
    const auto holds = [&](const char* key, std::size_t count) {
        return stored[key].is_list() && stored[key].size() == count &&
               std::ranges::all_of(stored[key].items(), &Value::is_number);
    };
    if (!holds("mean", colour_count) || !holds("whitening", colour_count * colour_count))
        throw InputError(file.string() + " is damaged\ntrain the detector again, or remove the file to go without it");
    return stored.as<ColourBaseline>();
}

double ColourBaseline::distance(const std::vector<double>& colours) const {
    double squares = 0;
    for (std::size_t i = 0; i < colour_count; ++i) {
        double along = 0;
        for (std::size_t j = 0; j < colour_count; ++j)
            along += whitening[i * colour_count + j] * (colours[j] - mean[j]);
        squares += along * along;
    }
    return std::sqrt(squares);
}

} // namespace fovea::pipeline
