// The loop of a Training: epochs, steps, checkpoints, and stopping early.
#include "held_out.hpp"
#include "tasks/results/measure.hpp"
#include "training.hpp"

#include <fovea/random.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace fovea::train {
namespace {

using Clock = std::chrono::steady_clock;

std::string epoch_key(int epoch) {
    return fmt::format("epoch/{:06}", epoch);
}

Losses means_of(const Position& position) {
    Losses means = position.sums;
    for (auto& [name, sum] : means) sum /= static_cast<double>(position.seen);
    return means;
}

/// Follows one validation figure from epoch to epoch. Of equal epochs the first is the best.
class EarlyStopping {
public:
    explicit EarlyStopping(std::string figure) : figure_(std::move(figure)) {}

    void see(const Value& record) {
        const double merit = record["validation"][figure_].number() * (figure_ == "loss" ? -1 : 1);
        if (std::isnan(merit))
            throw InputError("the validation part has no " + figure_ +
                             " for task.patience to watch\nit needs both healthy and diseased eyes");
        stale_ = merit > best_ ? 0 : stale_ + 1;
        best_ = std::max(best_, merit);
    }

    /// Epochs since the best.
    int stale() const { return stale_; }

private:
    std::string figure_;
    double best_ = -std::numeric_limits<double>::infinity();
    int stale_ = 0;
};

} // namespace

int Training::learn(Run run) {
    const std::optional<int> patience = options_->patience;
    const char* usual_figure = suggested_.detector ? "auc" : "loss";
    EarlyStopping early_stopping(options_->monitor.empty() ? usual_figure : options_->monitor);
    Position position = read_checkpoint(run, latest_checkpoint, trainer_);
    for (int epoch = 0; patience && epoch < position.epoch; ++epoch) early_stopping.see(run.find(epoch_key(epoch)));

    for (saved_ = Clock::now(); position.epoch < epochs(); position = {position.epoch + 1}) {
        learn_epoch(run, position);
        if (!suggested_.learning_rate) continue;
        const std::string key = epoch_key(position.epoch);
        if (run.find(key).is_null())
            run.append(key, Value::table({{"epoch", position.epoch + 1},
                                          {"losses", means_of(position)},
                                          {"validation", validate()},
                                          {"learning_rate", rate_at({position.epoch})}}));
        if (!patience) continue;
        early_stopping.see(run.find(key));
        if (early_stopping.stale() == 0) write_checkpoint(run, best_checkpoint, trainer_, position);
        if (early_stopping.stale() >= *patience) break;
    }
    if (!patience) return epochs();
    if (!std::filesystem::exists(run.directory() / best_checkpoint))
        throw InputError(fmt::format("{} is missing\ntrain from the start with --fresh",
                                     (run.directory() / best_checkpoint).string()));
    return read_checkpoint(run, best_checkpoint, trainer_).epoch + 1;
}

void Training::learn_epoch(Run run, Position& position) {
    const std::uint64_t seed = seed_for(options_->seed, fmt::format("epoch {}", position.epoch));
    Indices order = training_;
    Random(seed).shuffle(order);
    double rate = rate_at(position);
    const auto visit = [&](BatchLoader::Indices batch, ConstBatch images) {
        if (options_->worst_of == 1) learn_batch(position, batch, images);
        else
            learn_batch(
                position, batch,
                {worst_draws(batch, images).data(), static_cast<int>(batch.size()), images.height, images.width});
        if (position.seen % images_in_step() != 0 && position.seen < order.size()) return;
        trainer_.update(std::exchange(rate, rate_at(position)));

        const bool stopping = host_.cancelled();
        if (!stopping && std::chrono::duration<double>(Clock::now() - saved_).count() < options_->checkpoint_seconds)
            return;
        write_checkpoint(run, latest_checkpoint, trainer_, position);
        saved_ = Clock::now();
        if (stopping) throw Cancelled();
    };
    batch_loader_.each(std::span(order).subspan(std::min(position.seen, order.size())),
                       BatchLoader::Draws{seed, options_->worst_of}, visit);
}

void Training::learn_batch(Position& position, BatchLoader::Indices batch, ConstBatch images) {
    const std::size_t done = position.epoch * training_.size() + position.seen;
    const std::uint64_t seed = seed_for(options_->seed, fmt::format("step {}", done));
    for (const auto& [name, loss] : trainer_.accumulate({images, labels_of(batch), seed})) {
        if (!std::isfinite(loss))
            throw Error(fmt::format("the training diverged in epoch {}: a loss is {}\nlower task.learning_rate",
                                    position.epoch + 1, loss));
        position.sums[name] += loss * images.count;
    }
    position.seen += batch.size();

    std::string note = fmt::format("epoch {}/{}", position.epoch + 1, epochs());
    for (const auto& [name, mean] : means_of(position)) note += fmt::format(", {} {:.3g}", name, mean);
    host_.progress("images shown", done + batch.size(), epochs() * training_.size(), note);
}

/// Of each image's draws, the one that leaves its class the least probability (Engstrom et al., 2019). The model
/// judges them as it would in use, so that they do not move its batch statistics.
std::vector<float> Training::worst_draws(BatchLoader::Indices batch, ConstBatch draws) const {
    results::HeldOut held_out(classes_, {});
    for (std::size_t draw = 0; Outputs& outputs : answers(trainer_, false, draws))
        held_out.add(data_.items()[batch[draw++ / options_->worst_of]], "", std::move(outputs));
    const std::vector<results::Answer> given = std::move(held_out).finish().answers;
    std::vector<float> chosen;
    chosen.reserve(batch.size() * draws[0].size());
    for (std::size_t i = 0; i < batch.size(); ++i) {
        const auto own = std::span(given).subspan(i * options_->worst_of, options_->worst_of);
        const auto worst = std::ranges::min_element(
            own, {}, [](const results::Answer& answer) { return answer.support[answer.truth]; });
        const std::span<const float> image = draws[&*worst - given.data()].values();
        chosen.insert(chosen.end(), image.begin(), image.end());
    }
    return chosen;
}

/// For the step that starts here. The warm-up counts its images as done, so that no step is wasted at 0.
double Training::rate_at(const Position& position) const {
    if (!suggested_.learning_rate) return 0;
    const double rate = options_->learning_rate.value_or(*suggested_.learning_rate);
    const auto epochs_at = [&](std::size_t seen) {
        return position.epoch + 1.0 * std::min(seen, training_.size()) / training_.size();
    };
    const double past = epochs_at(position.seen) - options_->warmup;
    if (past < 0) return rate * std::min(1.0, epochs_at(position.seen + images_in_step()) / options_->warmup);
    if (options_->schedule == "constant") return rate;
    return rate * (1 + std::cos(std::numbers::pi * past / (epochs() - options_->warmup))) / 2;
}

Value Training::validate() {
    if (validation_.empty()) return {};
    results::HeldOut held_out(classes_, options_->decision.healthy);
    for (std::size_t i = 0; Outputs& outputs : answers(trainer_, suggested_.detector, batch_loader_, validation_))
        held_out.add(data_.items()[validation_[i++]], "", std::move(outputs));
    const results::AnswerTable table = std::move(held_out).finish();
    const results::Rows rows = results::Rows::of(table);
    const results::Keys keys = epoch_keys(suggested_.detector);
    Value sources;
    for (const auto& [name, own] : rows.by([](const results::Row& row) { return row.item().source; }))
        sources.append(name, values_of(own, keys));
    return sources.size() > 1 ? values_of(rows, keys).set("sources", sources) : values_of(rows, keys);
}

} // namespace fovea::train
