#include "session.hpp"

#include "files/json.hpp"
#include "held_out.hpp"
#include "metrics/bootstrap.hpp"
#include "metrics/ranking.hpp"
#include "pipeline/ledger.hpp"
#include "pipeline/names.hpp"
#include "pipeline/reader.hpp"
#include "pipeline/recorded.hpp"
#include "pipeline/trained.hpp"

#include <fovea/random.hpp>

#include <fmt/ranges.h>

#include <chrono>

namespace fovea::train {
namespace {

constexpr int model_format = 1;

void append_once(Run run, const std::string& key, const Value& record) {
    if (run.find(key).is_null()) run.append(key, record);
}

Losses means_of(const Position& position) {
    Losses means = position.sums;
    for (auto& [name, sum] : means) sum /= static_cast<double>(position.seen);
    return means;
}

} // namespace

Session::Session(Host host, const Options& options)
    : host_(host), options_(&options), data_(host, options.data, options.seed), predictor_(host, options.model),
      trainer_(predictor_.model()), suggested_(trainer_.training()),
      feed_(host, data_, predictor_, options.augmentation, options.batch_size) {
    data_.skip_unlabelled();
    check_labels();
    if (!suggested_.detector) classes_ = classes();
    if (!suggested_.learning_rate && (options.learning_rate || options.weight_decay || !options.betas.empty()))
        throw InputError(trainer_.title() +
                         " learns without a solver\nleave out task.learning_rate, betas and weight_decay");
}

void Session::check_labels() const {
    std::vector<std::string> labels;
    for (const auto& [label, count] : data_.labels()) labels.push_back(label);
    const std::string listed = fmt::format("{:.300}", fmt::to_string(fmt::join(labels, ", ")));
    const std::vector<std::string>& healthy = options_->decision.healthy;
    if (!suggested_.detector && labels.size() < 2)
        throw InputError(
            "a classifier needs images of at least two classes\nput each class in a sub-folder of its own");
    if (suggested_.detector && healthy.empty() && labels.size() > 1)
        throw InputError(trainer_.title() + " learns from healthy eyes alone, and the data has the labels " + listed +
                         "\nsay which are healthy, as in decision.healthy = [\"normal\"]");
    for (const std::string& name : healthy)
        if (!pipeline::find_name(labels, name))
            throw InputError(fmt::format("decision.healthy names \"{}\", which no image has as its label\n{}", name,
                                         labels.empty() ? "the data has no labels; leave it out if every eye is healthy"
                                                        : "the labels are: " + listed));
}

/// In the model's own order if they are the model's own, so that it keeps its head.
std::vector<std::string> Session::classes() const {
    std::vector<std::string> labels;
    for (const auto& [label, count] : data_.labels())
        if (!pipeline::find_name(labels, label)) labels.push_back(label);
    const std::vector<std::string>& own = trainer_.info().classes;
    return std::ranges::is_permutation(own, labels, pipeline::same_name) ? own : labels;
}

std::int32_t Session::class_of(std::size_t index) const {
    return static_cast<std::int32_t>(*pipeline::find_name(classes_, data_.items()[index].label));
}

TrainingPlan Session::training_plan() const {
    const double usual_decay = suggested_.weight_decay.value_or(options_->solver == "adamw" ? 0.01 : 0);
    return {options_->seed, classes_, options_->solver, options_->betas.empty() ? suggested_.betas : options_->betas,
            options_->weight_decay.value_or(usual_decay)};
}

std::vector<std::string> Session::plan() const {
    std::string how = pipeline::counted(epochs(), "epoch");
    if (suggested_.detector)
        how += options_->decision.healthy.empty() ? ", taking every eye for healthy"
                                                  : fmt::format(" on {}", fmt::join(options_->decision.healthy, ", "));
    if (suggested_.learning_rate)
        how +=
            fmt::format("; {} at {:g}", options_->solver, options_->learning_rate.value_or(*suggested_.learning_rate));
    if (options_->folds) how += fmt::format("; {} folds", *options_->folds);
    return {"data: " + data_.description(), "model: " + predictor_.description(), "training: " + how};
}

void Session::run(Run run) {
    read_all(run);
    divide(run);
    if (run.find("result").is_null() || !std::filesystem::exists(run.directory() / "model/config.json")) {
        trainer_.begin(training_plan());
        learn(run);
        trainer_.finish();
        conclude(run);
    }
    remove_checkpoint(run);
}

/// So that an unreadable image is met before hours are spent, and copies are known before the split.
void Session::read_all(Run run) {
    const Value details =
        Value::table({{"detector", suggested_.detector}, {"epochs", epochs()}, {"classes", classes_}});
    pipeline::Ledger ledger(host_, run, data_, &predictor_.info(), details);
    for (pipeline::Reader reader(host_, data_, ledger.pending(), predictor_.fit(), options_->batch_size);
         !reader.done();) {
        host_.throw_if_cancelled();
        const pipeline::Loaded image = reader.next();
        if (!image.skipped.empty()) {
            ledger.skip(image);
            continue;
        }
        predictor_.warn_if_stretched(image.original);
        ledger.finish(image, Value::table());
    }
}

void Session::divide(Run run) {
    Survey survey;
    const pipeline::Recorded recorded(run, [&](const Value& record) { survey.add(record); });
    const std::vector<Part> parts = split(survey, *options_);
    std::map<std::string, std::vector<std::string>> names{{"train", {}}, {"validation", {}}, {"test", {}}};
    Value record = Value::list();
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const std::size_t index = survey.indices[i];
        record.push(name_of(parts[i]));
        names[name_of(parts[i])].push_back(survey.items[i].name);
        if (parts[i] != Part::train) (parts[i] == Part::test ? test_ : validation_).push_back(index);
        else if (!suggested_.detector || is_healthy(index)) {
            training_.push_back(index);
            trained_on_ += survey.hashes[i] + '\n';
        }
    }
    if (training_.empty())
        throw InputError("the split leaves no image to learn from\nadd images, or raise the first share of task.split");
    pipeline::record_once(run, "split", record, "the split");
    run.write(pipeline::split_file,
              files::write_json(Value::table({{"format", pipeline::split_format}, {"parts", names}}), 2) + '\n');
}

void Session::learn(Run run) {
    using Clock = std::chrono::steady_clock;
    Position position = read_checkpoint(run, trainer_);
    for (auto saved = Clock::now(); position.epoch < epochs(); position = {position.epoch + 1}) {
        const std::uint64_t seed = seed_for(options_->seed, fmt::format("epoch {}", position.epoch));
        Indices order = training_;
        Random(seed).shuffle(order);
        feed_.each(std::span(order).subspan(std::min(position.seen, order.size())), seed,
                   [&](Feed::Indices batch, ConstBatch images) {
                       step(position, batch, images);
                       const bool stopping = host_.cancelled();
                       if (!stopping &&
                           std::chrono::duration<double>(Clock::now() - saved).count() < options_->checkpoint_seconds)
                           return;
                       write_checkpoint(run, trainer_, position);
                       saved = Clock::now();
                       if (stopping) throw Cancelled();
                   });
        if (!suggested_.learning_rate) continue;
        append_once(
            run, fmt::format("epoch/{:06}", position.epoch),
            Value::table({{"epoch", position.epoch + 1},
                          {"losses", means_of(position)},
                          {"validation", validate()},
                          {"learning_rate",
                           rate_at({position.epoch}, std::min<std::size_t>(options_->batch_size, order.size()))}}));
    }
}

/// For the step that takes the next `images`. The warm-up counts them as done, so that no step is wasted at 0.
double Session::rate_at(const Position& position, std::size_t images) const {
    if (!suggested_.learning_rate) return 0;
    const double rate = options_->learning_rate.value_or(*suggested_.learning_rate);
    const auto epochs_at = [&](std::size_t seen) { return position.epoch + 1.0 * seen / training_.size(); };
    const double past = epochs_at(position.seen) - options_->warmup;
    if (past < 0) return rate * std::min(1.0, epochs_at(position.seen + images) / options_->warmup);
    if (options_->schedule == "constant") return rate;
    return rate * (1 + std::cos(std::numbers::pi * past / (epochs() - options_->warmup))) / 2;
}

void Session::step(Position& position, Feed::Indices batch, ConstBatch images) {
    std::vector<std::int32_t> labels;
    if (!suggested_.detector)
        for (const std::size_t index : batch) labels.push_back(class_of(index));
    const std::size_t done = position.epoch * training_.size() + position.seen;
    for (const auto& [name, loss] :
         trainer_.accumulate({images, labels, seed_for(options_->seed, fmt::format("step {}", done))})) {
        if (!std::isfinite(loss))
            throw Error(fmt::format("the training diverged in epoch {}: a loss is {}\nlower task.learning_rate",
                                    position.epoch + 1, loss));
        position.sums[name] += loss * images.count;
    }
    trainer_.update(rate_at(position, batch.size()));
    position.seen += batch.size();

    std::string note = fmt::format("epoch {}/{}", position.epoch + 1, epochs());
    for (const auto& [name, mean] : means_of(position)) note += fmt::format(", {} {:.3g}", name, mean);
    host_.progress("images shown", done + batch.size(), epochs() * training_.size(), note);
}

Value Session::validate() {
    if (validation_.empty()) return {};
    const std::vector<double> given = answers(trainer_, suggested_.detector, feed_, validation_);
    if (!suggested_.detector) {
        double right = 0;
        for (std::size_t i = 0; i < given.size(); ++i) right += given[i] == class_of(validation_[i]) ? 1 : 0;
        return Value::table({{"accuracy", right / given.size()}});
    }
    std::vector<char> diseased;
    std::vector<double> of_healthy;
    for (std::size_t i = 0; i < given.size(); ++i) {
        diseased.push_back(is_healthy(validation_[i]) ? 0 : 1);
        if (diseased.back() == 0) of_healthy.push_back(given[i]);
    }
    return Value::table({{"auc", metrics::Ranking(given, diseased).areas().auc},
                         {"healthy_score", metrics::quantile(of_healthy, 0.5)}});
}

/// Only a fold is measured on its test part: that is what folds are for, and the model is saved by then.
void Session::conclude(Run run) {
    std::optional<Range> scale;
    if (suggested_.detector && trainer_.has_map()) {
        Indices healthy = validation_;
        std::erase_if(healthy, [&](std::size_t index) { return !is_healthy(index); });
        scale = map_scale(trainer_, feed_, healthy);
        if (!scale)
            host_.warn(
                "no healthy eye in the validation part fixes the scale of the maps, so each will be drawn on its own");
    }
    const Value validation = answers(trainer_, suggested_.detector, feed_, validation_);
    write_model(run, scale);
    const Value test = options_->fold ? Value(answers(trainer_, suggested_.detector, feed_, test_)) : Value();
    append_once(run, "result", Value::table({{"validation", validation}, {"test", test}, {"map_scale", scale}}));
}

void Session::write_model(Run run, const std::optional<Range>& scale) const {
    Value config = Value::table({{"format", model_format}});
    config.update(
        trainer_.save([&](const std::string& name, std::string_view bytes) { run.write("model/" + name, bytes); }));
    ModelInfo info = trainer_.info();
    info.fit = predictor_.fit().mode;
    info.interpolation = predictor_.fit().interpolation;
    const Value shared = info;
    for (const Value declarations = shared_parameters("model"); const Value& declaration : declarations.items())
        if (const std::string& key = declaration["name"].text(); shared[key] != Value::list() && shared[key] != "")
            config.set(key, shared[key]);
    if (scale) config.set("map_scale", *scale);

    // A model that goes on from another has seen that one's images too.
    run.write(std::string("model/") + pipeline::trained_on_file, pipeline::trained_on(trainer_) + trained_on_);
    run.write("model/config.json", files::write_json(config, 2) + '\n');
}

} // namespace fovea::train
