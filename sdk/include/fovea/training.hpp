// A model that can learn adds these (see abi/training.h for each contract; trainer.hpp is the caller's side):
//
//   fovea::TrainingInfo training() const;
//   void begin(const fovea::TrainingPlan& plan);
//   fovea::Losses accumulate(const fovea::Examples& examples);
//   void update(double rate);
//   void finish();
//   std::string checkpoint() const;
//   void load(std::string_view checkpoint);
//   fovea::Value save(const fovea::WriteFile& write) const;
#pragma once

#include <fovea/abi/training.h>
#include <fovea/image.hpp>
#include <fovea/plugin.hpp>

namespace fovea {

/// How a model learns, and what it suggests.
struct TrainingInfo {
    bool detector = false;
    bool trained = true;
    std::optional<double> learning_rate = {}; ///< nothing if it learns without a solver
    int epochs = 30;
    std::vector<double> betas = {0.9, 0.999};
    std::optional<double> weight_decay = {};
    std::string obstacle = {};   ///< why this one cannot learn after all
    bool takes_diseased = false; ///< a detector that is to learn from the diseased images too

    FOVEA_RECORD(TrainingInfo, detector, trained, learning_rate, epochs, betas, weight_decay, obstacle, takes_diseased)
};

struct TrainingPlan {
    std::int64_t seed = 0;
    std::vector<std::string> classes = {}; ///< empty for a detector
    std::string solver = "adamw";
    std::vector<double> betas = {0.9, 0.999};
    double weight_decay = 0;
    std::vector<double> class_weights = {}; ///< empty if all count alike

    FOVEA_RECORD(TrainingPlan, seed, classes, solver, betas, weight_decay, class_weights)
};

/// One batch to learn from.
struct Examples {
    ConstBatch images;
    std::span<const std::int32_t> labels = {}; ///< empty for a detector, unless it `takes_diseased`
    std::uint64_t seed = 0;
    std::span<float> d_images = {}; ///< empty unless the caller wants it
};

using Losses = std::map<std::string, double>;
using WriteFile = std::function<void(const std::string& name, std::string_view bytes)>;

namespace detail {

template <class Plugin> struct TrainingExport {
    static WriteFile writer(const fovea_sink* sink) {
        return [sink](const std::string& name, std::string_view bytes) {
            call(nullptr, sink->write, sink->context, name.c_str(), bytes.data(), bytes.size());
        };
    }

    static fovea_status describe(void* self, const fovea_reply* reply) {
        return guard(reply, [&] { send(reply, self_as<Plugin>(self).training()); });
    }

    static fovea_status begin(void* self, const fovea_value* plan, const fovea_reply* reply) {
        return guard(reply, [&] { self_as<Plugin>(self).begin(TrainingPlan::from_value(copy(*plan))); });
    }

    static fovea_status accumulate(void* self, const fovea_tensor* images, const std::int32_t* labels,
                                   std::uint64_t seed, const fovea_tensor* d_images, const fovea_reply* reply) {
        return guard(reply, [&] {
            Examples examples{.images = batch_of(images), .seed = seed};
            if (labels != nullptr) examples.labels = {labels, static_cast<std::size_t>(examples.images.count)};
            if (d_images != nullptr) examples.d_images = values_of(d_images);
            send(reply, self_as<Plugin>(self).accumulate(examples));
        });
    }

    static fovea_status update(void* self, double rate, const fovea_reply* reply) {
        return guard(reply, [&] { self_as<Plugin>(self).update(rate); });
    }

    static fovea_status finish(void* self, const fovea_reply* reply) {
        return guard(reply, [&] { self_as<Plugin>(self).finish(); });
    }

    static fovea_status checkpoint(void* self, const fovea_sink* sink, const fovea_reply* reply) {
        return guard(reply, [&] { writer(sink)("checkpoint", self_as<Plugin>(self).checkpoint()); });
    }

    static fovea_status load(void* self, const void* bytes, std::size_t count, const fovea_reply* reply) {
        return guard(reply, [&] { self_as<Plugin>(self).load({static_cast<const char*>(bytes), count}); });
    }

    static fovea_status save(void* self, const fovea_sink* sink, const fovea_reply* reply) {
        return guard(reply, [&] { send(reply, self_as<Plugin>(self).save(writer(sink))); });
    }

    static constexpr fovea_training table{
        sizeof(fovea_training), describe, begin, accumulate, update, finish, checkpoint, load, save};
};

} // namespace detail
} // namespace fovea
