#include "training.hpp"

#include "classes.hpp"
#include "held_out.hpp"
#include "io/json.hpp"
#include "tasks/decision/colour_baseline.hpp"
#include "tasks/identity/trained.hpp"
#include "tasks/images/image_loader.hpp"
#include "tasks/pipeline/names.hpp"
#include "tasks/pipeline/records/image_recorder.hpp"
#include "tasks/pipeline/records/image_records.hpp"
#include "weights/model_folder.hpp"

#include <fmt/ranges.h>

namespace fovea::train {

Training::Training(Host host, const recipe::Options& options)
    : host_(host), options_(&options), data_(host, options.data, options.seed), predictor_(host, options.model),
      trainer_(predictor_.model()), suggested_(trainer_.training()),
      batch_loader_(host, data_, predictor_, options.augmentation, options.batch_size) {
    if (!suggested_.obstacle.empty()) throw InputError(suggested_.obstacle);
    if (const std::string problem = read_shared<ModelOptions>(trainer_.options()).problem;
        !problem.empty() && problem != "multi-class")
        throw InputError("a classifier is trained with one softmax, so it cannot be multi-label or ordinal\n"
                         "leave out model.problem");
    data_.skip_unlabelled();
    skip_ungraded(data_, trainer_, options);
    check_labels(data_, trainer_, options);
    if (!suggested_.detector) classes_ = classes_of(data_, trainer_);
    if (!suggested_.learning_rate &&
        (options.learning_rate || options.weight_decay || !options.betas.empty() || options.patience))
        throw InputError(trainer_.title() +
                         " learns without a solver\nleave out task.learning_rate, betas, weight_decay and patience");
}

std::int32_t Training::truth_of(std::size_t index) const {
    if (suggested_.detector) return is_healthy(index) ? 0 : 1;
    return static_cast<std::int32_t>(*pipeline::find_name(classes_, data_.items()[index].label));
}

std::vector<std::int32_t> Training::labels_of(BatchLoader::Indices indices) const {
    std::vector<std::int32_t> labels;
    if (takes_labels())
        for (const std::size_t index : indices) labels.push_back(truth_of(index));
    return labels;
}

TrainingPlan Training::training_plan() const {
    const double usual_decay = suggested_.weight_decay.value_or(options_->solver == "adamw" ? 0.01 : 0);
    return {options_->seed,
            classes_,
            options_->solver,
            options_->betas.empty() ? suggested_.betas : options_->betas,
            options_->weight_decay.value_or(usual_decay),
            class_weights(options_->class_weights, classes_, labels_of(training_))};
}

std::vector<std::string> Training::plan() const {
    std::string how = pipeline::counted(epochs(), "epoch");
    if (suggested_.detector)
        how += options_->decision.healthy.empty() ? ", taking every eye for healthy"
                                                  : fmt::format(" on {}", fmt::join(options_->decision.healthy, ", "));
    if (suggested_.takes_diseased) how += ", and on the diseased eyes";
    if (!suggested_.detector) how += fmt::format(" on {:.200}", fmt::to_string(fmt::join(classes_, ", ")));
    if (!suggested_.detector && suggested_.trained)
        how += classes_ == trainer_.info().classes ? ", keeping the head" : ", with a new head";
    if (options_->worst_of > 1) how += fmt::format("; the worst of {} draws", options_->worst_of);
    if (suggested_.learning_rate)
        how +=
            fmt::format("; {} at {:g}", options_->solver, options_->learning_rate.value_or(*suggested_.learning_rate));
    if (options_->folds) how += fmt::format("; {} folds", *options_->folds);
    return {"data: " + data_.description(), "model: " + predictor_.description(), "training: " + how};
}

void Training::run(Run run) {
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
void Training::read_all(Run run) {
    const Value details =
        Value::table({{"detector", suggested_.detector}, {"epochs", epochs()}, {"classes", classes_}});
    pipeline::PreprocessingCheck(run).add(predictor_.model());
    pipeline::ImageRecorder recorder(host_, run, data_, &predictor_.info(), details);
    for (pipeline::ImageLoader loader(host_, data_, recorder.pending(), predictor_.fit(), options_->batch_size);
         !loader.done();) {
        host_.throw_if_cancelled();
        const pipeline::Loaded image = loader.next();
        if (!image.skipped.empty()) {
            recorder.skip(image);
            continue;
        }
        recorder.finish(image,
                        Value::table({{"colours", suggested_.detector ? pipeline::colours_of(image.picture) : Value()},
                                      {home::appearance_key, home::appearance_of(image.picture)}}));
    }
}

void Training::divide(Run run) {
    // A model that goes on from another has seen that one's images too.
    trained_on_ = pipeline::provenance_of(trainer_);
    trained_on_.system.preprocessing = pipeline::system_of(predictor_.info()).preprocessing;
    ReadableImages readable;
    std::vector<home::Appearance> appearances;
    const pipeline::ImageRecords recorded(run, [&](const pipeline::ImageRecord& record) {
        readable.add(record);
        appearances.push_back(record.all[home::appearance_key].as<home::Appearance>());
    });
    const std::vector<int> patients = recorded.groups();
    const std::vector<Part> parts = split(readable, *options_);
    std::map<std::string, std::vector<std::string>> names{{"train", {}}, {"validation", {}}, {"test", {}}};
    Value record = Value::list();
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const std::size_t index = readable.indices[i];
        record.push(name_of(parts[i]));
        names[name_of(parts[i])].push_back(readable.items[i].name);
        if (parts[i] != Part::test && !appearances[i].empty())
            home_.add(appearances[i], patients.empty() ? static_cast<int>(i) : patients[i], !is_healthy(index));
        if (parts[i] != Part::train) (parts[i] == Part::test ? test_ : validation_).push_back(index);
        else if (takes_labels() || is_healthy(index)) {
            training_.push_back(index);
            trained_on_.photographs.insert(readable.hashes[i]);
            trained_on_.add_patient(data_.dataset(), data_.items()[index]);
            if (is_healthy(index) && !readable.colours[i].empty()) healthy_colours_.push_back(readable.colours[i]);
        }
    }
    if (training_.empty())
        throw InputError("the split leaves no image to learn from\nadd images, or raise the first share of task.split");
    const auto diseased = std::ranges::count_if(training_, [&](std::size_t index) { return !is_healthy(index); });
    if (suggested_.takes_diseased && diseased == 0)
        throw InputError(trainer_.title() + " is to learn from diseased eyes too, but the train part has none\n"
                                            "add some, and name the healthy labels in decision.healthy");
    if (options_->patience && validation_.empty())
        throw InputError("the split leaves no image for task.patience to watch\nraise the second share of task.split");
    pipeline::record_once(run, "split", record, "the split");
    if (suggested_.takes_diseased) pipeline::record_once(run, "takes_diseased", true, "the model");
    run.write(pipeline::split_file,
              files::write_json(Value::table({{"format", pipeline::split_format}, {"parts", names}}), 2) + '\n');
}

/// Only a fold is measured on its test part: that is what folds are for, and the model is saved by then.
void Training::conclude(Run run, int kept_epoch) {
    std::optional<Range> scale;
    if (suggested_.detector && trainer_.has_map()) {
        Indices healthy = validation_;
        std::erase_if(healthy, [&](std::size_t index) { return !is_healthy(index); });
        scale = map_scale(trainer_, batch_loader_, healthy);
        if (!scale && !trainer_.map_info().scale)
            host_.warn(
                "no healthy eye in the validation part fixes the scale of the maps, so each will be drawn on its own");
    }
    const Value validation = answers(trainer_, suggested_.detector, batch_loader_, validation_);
    write_model(run, scale);
    const Value test = options_->fold ? Value(answers(trainer_, suggested_.detector, batch_loader_, test_)) : Value();
    if (run.find("result").is_null())
        run.append("result",
                   Value::table(
                       {{"validation", validation}, {"test", test}, {"map_scale", scale}, {"kept_epoch", kept_epoch}}));
}

void Training::write_model(Run run, const std::optional<Range>& scale) const {
    const Value own =
        trainer_.save([&](const std::string& name, std::string_view bytes) { run.write("model/" + name, bytes); });
    ModelInfo info = trainer_.info();
    info.fit = predictor_.fit().mode;
    info.interpolation = predictor_.fit().interpolation;
    info.filter = batch_loader_.filters();
    Value config = weights::model_config(own, info);
    if (scale) config.set("map_scale", *scale);

    if (!healthy_colours_.empty())
        run.write(std::string("model/") + pipeline::colour_baseline_file,
                  files::write_json(pipeline::ColourBaseline::fit(healthy_colours_), 2) + '\n');
    pipeline::write_provenance(run, "model", trained_on_);
    // Without a validation part, the model was measured nowhere.
    if (!validation_.empty()) home::write_home(run, "model", home_, info);
    run.write("model/config.json", files::write_json(config, 2) + '\n');
}

} // namespace fovea::train
