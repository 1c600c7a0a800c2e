#include "session.hpp"

#include "classes.hpp"
#include "files/json.hpp"
#include "held_out.hpp"
#include "pipeline/fellow_eyes.hpp"
#include "pipeline/ledger.hpp"
#include "pipeline/names.hpp"
#include "pipeline/reader.hpp"
#include "pipeline/recorded.hpp"
#include "pipeline/trained.hpp"
#include "recipe/model_folder.hpp"

#include <fmt/ranges.h>

namespace fovea::train {

Session::Session(Host host, const recipe::Options& options)
    : host_(host), options_(&options), data_(host, options.data, options.seed), predictor_(host, options.model),
      trainer_(predictor_.model()), suggested_(trainer_.training()),
      feed_(host, data_, predictor_, options.augmentation, options.batch_size) {
    if (!suggested_.obstacle.empty()) throw InputError(suggested_.obstacle);
    if (const std::string problem = model_options(trainer_.options()).problem;
        !problem.empty() && problem != "multi-class")
        throw InputError("a classifier is trained with one softmax, so it cannot be multi-label or ordinal\n"
                         "leave out model.problem");
    data_.skip_unlabelled();
    pipeline::warn_of_fellow_eyes(host, data_.items());
    check_labels(data_, trainer_, options);
    if (!suggested_.detector) classes_ = classes_of(data_, trainer_);
    if (!suggested_.learning_rate &&
        (options.learning_rate || options.weight_decay || !options.betas.empty() || options.patience))
        throw InputError(trainer_.title() +
                         " learns without a solver\nleave out task.learning_rate, betas, weight_decay and patience");
}

std::int32_t Session::truth_of(std::size_t index) const {
    if (suggested_.detector) return is_healthy(index) ? 0 : 1;
    return static_cast<std::int32_t>(*pipeline::find_name(classes_, data_.items()[index].label));
}

std::vector<std::int32_t> Session::labels_of(Feed::Indices indices) const {
    std::vector<std::int32_t> labels;
    if (!suggested_.detector)
        for (const std::size_t index : indices) labels.push_back(truth_of(index));
    return labels;
}

TrainingPlan Session::training_plan() const {
    const double usual_decay = suggested_.weight_decay.value_or(options_->solver == "adamw" ? 0.01 : 0);
    return {options_->seed,
            classes_,
            options_->solver,
            options_->betas.empty() ? suggested_.betas : options_->betas,
            options_->weight_decay.value_or(usual_decay),
            class_weights(options_->class_weights, classes_, labels_of(training_))};
}

std::vector<std::string> Session::plan() const {
    std::string how = pipeline::counted(epochs(), "epoch");
    if (suggested_.detector)
        how += options_->decision.healthy.empty() ? ", taking every eye for healthy"
                                                  : fmt::format(" on {}", fmt::join(options_->decision.healthy, ", "));
    else how += fmt::format(" on {:.200}", fmt::to_string(fmt::join(classes_, ", ")));
    if (!suggested_.detector && suggested_.trained)
        how += classes_ == trainer_.info().classes ? ", keeping the head" : ", with a new head";
    if (options_->worst_of > 1) how += fmt::format("; the worst of {} draws", options_->worst_of);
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
        const int kept_epoch = learn(run);
        trainer_.finish();
        conclude(run, kept_epoch);
    }
    remove_checkpoints(run);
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
    if (options_->patience && validation_.empty())
        throw InputError("the split leaves no image for task.patience to watch\nraise the second share of task.split");
    pipeline::record_once(run, "split", record, "the split");
    run.write(pipeline::split_file,
              files::write_json(Value::table({{"format", pipeline::split_format}, {"parts", names}}), 2) + '\n');
}

/// Only a fold is measured on its test part: that is what folds are for, and the model is saved by then.
void Session::conclude(Run run, int kept_epoch) {
    std::optional<Range> scale;
    if (suggested_.detector && trainer_.has_map()) {
        Indices healthy = validation_;
        std::erase_if(healthy, [&](std::size_t index) { return !is_healthy(index); });
        scale = map_scale(trainer_, feed_, healthy);
        if (!scale && !trainer_.map_info().scale)
            host_.warn(
                "no healthy eye in the validation part fixes the scale of the maps, so each will be drawn on its own");
    }
    const Value validation = answers(trainer_, suggested_.detector, feed_, validation_);
    write_model(run, scale);
    const Value test = options_->fold ? Value(answers(trainer_, suggested_.detector, feed_, test_)) : Value();
    if (run.find("result").is_null())
        run.append("result",
                   Value::table(
                       {{"validation", validation}, {"test", test}, {"map_scale", scale}, {"kept_epoch", kept_epoch}}));
}

void Session::write_model(Run run, const std::optional<Range>& scale) const {
    const Value own =
        trainer_.save([&](const std::string& name, std::string_view bytes) { run.write("model/" + name, bytes); });
    ModelInfo info = trainer_.info();
    info.fit = predictor_.fit().mode;
    info.interpolation = predictor_.fit().interpolation;
    info.filter = feed_.filters();
    Value config = recipe::model_config(own, info);
    if (scale) config.set("map_scale", *scale);

    // A model that goes on from another has seen that one's images too.
    run.write(std::string("model/") + pipeline::trained_on_file, pipeline::trained_on(trainer_) + trained_on_);
    run.write("model/config.json", files::write_json(config, 2) + '\n');
}

} // namespace fovea::train
