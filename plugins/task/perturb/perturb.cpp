#include "imaging/encode.hpp"
#include "numerics/box/steps.hpp"
#include "tasks/images/image_loader.hpp"
#include "tasks/images/inspection.hpp"
#include "tasks/images/preview.hpp"
#include "tasks/pipeline/names.hpp"
#include "tasks/pipeline/predictor.hpp"
#include "tasks/pipeline/records/figure_keys.hpp"
#include "tasks/pipeline/records/image_recorder.hpp"
#include "tasks/pipeline/records/image_records.hpp"
#include "tasks/stored/pattern_seeds.hpp"

#include <fmt/ranges.h>

#include <set>

namespace {

using namespace fovea;
namespace fs = std::filesystem;

constexpr std::size_t previews = 6;

/// The point that `at` names, with the other parameters at the centre of the box.
std::vector<double> point_in(const Box& box, const std::map<std::string, double>& at) {
    std::vector<std::string> names;
    std::vector<double> theta;
    for (const Parameter& parameter : box) {
        names.push_back(parameter.name);
        const double value =
            theta.emplace_back(at.contains(parameter.name) ? at.at(parameter.name) : parameter.centre());
        const auto [low, high] = parameter.whole.value_or(Range{parameter.low, parameter.high});
        // A value copied from a table or a report has been rounded.
        const double slack = 1e-3 * (high - low) + 1e-6 * std::abs(value);
        if (value < low - slack || value > high + slack)
            throw InputError(fmt::format("task.at.{} is {}, outside its range of {:.7g} to {:.7g}\n"
                                         "raise the perturbation's strength, or give that range outright",
                                         parameter.name, value, low, high));
    }
    for (const auto& [name, value] : at)
        if (std::ranges::find(names, name) == names.end())
            throw InputError(fmt::format("task.at names \"{}\", which the perturbation does not have\n"
                                         "its parameters are: {}",
                                         name, fmt::join(names, ", ")));
    return theta;
}

/// Where each image is written: under its own name, ending in .png, and never over another.
std::vector<std::string> file_names(const std::vector<Item>& items) {
    std::vector<std::string> files;
    std::map<std::string, int> uses;
    for (const Item& item : items) {
        fs::path below = "images";
        for (const fs::path& part : fs::path(item.name).relative_path()) below /= part == ".." ? "__" : part;
        files.push_back(below.string());
        ++uses[below.replace_extension(".png").string()];
    }
    std::set<std::string> taken;
    for (std::string& file : files) {
        const std::string plain = fs::path(file).replace_extension(".png").string();
        if (uses[plain] == 1) file = plain;
        while (!file.ends_with(".png") || (file != plain && uses.contains(file)) || !taken.insert(file).second)
            file += ".png";
    }
    return files;
}

/// Writes each photograph as it looks at one point of a perturbation's box.
class Perturb {
public:
    struct Options {
        std::int64_t seed = 0;
        Value data;
        Value model;
        std::vector<Value> perturbation;
        std::map<std::string, double> at;
    };

    static void declare(Params<Options>& params) {
        params.about("Writes each photograph at one point of a perturbation, as 16-bit PNG");
        params.shardable();
        params.figures(pipeline::with_recorded_figures({"at"}));
        params.add("seed", &Options::seed, "Seed of every random choice").top_level();
        params.plugin("data", &Options::data, "dataset", "The photographs").top_level().required();
        params.plugin("model", &Options::model, "model", "If given, each photograph is fitted to it").top_level();
        params.plugins("perturbation", &Options::perturbation, "perturbation", "The one perturbation to apply")
            .top_level()
            .required();
        params.add("at", &Options::at, "The parameters' values: { rotation = 5.0 }; the rest are at the box's centre");
    }

    Perturb(Options options, Host host) : options_(std::move(options)), host_(host) {
        if (options_.perturbation.size() != 1)
            throw InputError("it takes one [[perturbation]]\nto apply several, make them the steps of a \"chain\"");
    }

    std::vector<std::string> prepare() {
        const Box& box = perturbation_.emplace(host_, options_.perturbation.front()).box();
        fovea::box::refuse_probability(*perturbation_);
        theta_ = point_in(box, options_.at);
        std::vector<std::string> plan{"data: " + data_.emplace(host_, options_.data, options_.seed).description()};
        if (!options_.model.is_null())
            plan.push_back("fitted to: " + predictor_.emplace(host_, options_.model).description());
        for (std::size_t i = 0; i < box.size(); ++i) at_.set(box[i].name, theta_[i]);
        plan.push_back("perturbation: " + point_text(at_));
        return plan;
    }

    std::vector<std::string> inspect() {
        pipeline::PreprocessingCheck preprocessing;
        if (predictor_) preprocessing.add(predictor_->info());
        return pipeline::inspect_data(host_, *data_, fit(), preprocessing).lines;
    }

    void run(Run run) {
        pipeline::ImageRecorder recorder(host_, run, *data_, predictor_ ? &predictor_->info() : nullptr,
                                         Value::table({{"at", at_}}));
        const auto at_once = static_cast<std::size_t>(std::min(host_.threads(), 8));
        auto loader = predictor_ ? pipeline::ImageLoader(host_, *data_, recorder.pending(), fits(), at_once)
                                 : pipeline::ImageLoader(host_, *data_, recorder.pending(), std::nullopt, at_once);
        const std::vector<std::string> files = file_names(data_->items());
        pattern_seed_ = pipeline::pattern_seed_of(run);
        while (!loader.done()) {
            host_.throw_if_cancelled();
            std::vector<pipeline::Loaded> images;
            while (!loader.done() && images.size() < at_once) images.push_back(loader.next());
            std::vector<Value> results(images.size());
            host_.parallel_for(images.size(), [&](std::size_t i) {
                if (images[i].skipped.empty()) results[i] = write(run, images[i], files[images[i].index]);
            });
            for (std::size_t i = 0; i < images.size(); ++i) {
                if (images[i].skipped.empty()) recorder.finish(images[i], results[i]);
                else recorder.skip(images[i]);
            }
        }
    }

    Summary summarise(Run run) const {
        std::vector<std::string> files;
        std::vector<Value> cards;
        const pipeline::ImageRecords recorded(run, [&](const pipeline::ImageRecord& image) {
            const Value& record = image.all;
            files.push_back(record["file"].text());
            if (record.has("before"))
                cards.emplace_back(blocks::Pictures{
                    image.item.name, {{record["before"].text(), "As taken"}, {record["after"].text(), "Perturbed"}}});
        });
        std::vector<std::string> header{"image", "label", "file"};
        recorded.add_origin_columns(header);
        files::CsvWriter csv(header);
        for (std::size_t i = 0; i < files.size(); ++i) {
            std::vector<Value> row{recorded.items()[i].name, recorded.items()[i].label, files[i]};
            recorded.add_origin(row, i);
            csv.row(row);
        }
        run.write("images.csv", csv.text());

        const Value& at = recorded.details()["at"];
        Summary summary{"Perturbed photographs", Value::table({{"at", at}})};
        summary.table = {.columns = {{"images", "integer"}, {"written to"}},
                         .rows = {{files.size(), (run.directory() / "images").string()}}};
        summary.blocks = {
            blocks::Text{fmt::format("Applied {} to {}. The folder images holds the results as 16-bit PNG.",
                                     point_text(at), pipeline::counted(files.size(), "photograph")),
                         "finding"}};
        summary.blocks.insert(summary.blocks.end(), cards.begin(), cards.end());
        recorded.complete(summary);
        return summary;
    }

private:
    std::optional<imaging::Fit> fit() const { return predictor_ ? std::optional(predictor_->fit()) : std::nullopt; }
    pipeline::Fits fits() const { return {.model = predictor_->fit(), .working_copy = perturbation_->at_camera()}; }

    std::string point_text(const Value& at) const {
        std::string text = options_.perturbation.front()["type"].text();
        for (const std::string& name : at.keys())
            text += fmt::format("{} {} {:.4g}", name == at.keys().front() ? " at" : ",", name, at[name].number());
        return text;
    }

    Value write(Run run, const pipeline::Loaded& image, const std::string& file) const {
        Picture perturbed(image.picture.extent());
        const std::uint64_t seed = pattern_seed_.of(options_.seed, data_->items()[image.index].name, image.hash);
        if (predictor_) pipeline::render(image, fits(), *perturbation_, theta_, seed, perturbed);
        else perturbation_->apply(image.picture, theta_, seed, perturbed);
        run.write(file, imaging::encode_png16(perturbed));
        Value result = Value::table({{"file", file}}).update(pattern_seed_);
        if (image.index >= previews) return result;
        for (const auto& [side, picture] : {std::pair{"before", &image.picture}, {"after", &perturbed}}) {
            const std::string name = fmt::format("pictures/{}-{}.jpg", image.index, side);
            run.write(name, pipeline::preview(*picture));
            result.set(side, name);
        }
        return result;
    }

    Options options_;
    Host host_;
    std::optional<pipeline::Data> data_;
    std::optional<pipeline::Predictor> predictor_;
    std::optional<Perturbation> perturbation_;
    std::vector<double> theta_;
    pipeline::PatternSeed pattern_seed_;
    Value at_ = Value::table();
};

} // namespace

FOVEA_TASK(Perturb, "perturb")
