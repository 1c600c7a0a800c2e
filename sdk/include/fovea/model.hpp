// A model plugin has, besides what plugin.hpp asks for:
//
//   fovea::ModelInfo info() const;
//   void forward(fovea::ConstBatch images, std::span<float> outputs);
//
// It may add `layers` with `features`, `gradient`, `map_info` with `map`, `reason`, `arithmetics` with `estimate` (see
// abi/model.h), and training.hpp's:
//
//   std::vector<fovea::Layer> layers() const;
//   void features(fovea::ConstBatch images, std::span<const std::string> layers,
//                 std::span<const std::span<float>> outs);
//   void gradient(fovea::ConstBatch images, std::span<const float> d_outputs, const std::string& layer,
//                 std::span<float> activation, std::span<float> gradient);
//   fovea::MapInfo map_info() const;
//   void map(fovea::ConstBatch images, std::span<float> outputs, std::span<float> maps);
//   std::string reason(fovea::ConstImage image);
//   std::vector<fovea::Arithmetic> arithmetics() const;
//   void estimate(const std::string& arithmetic, fovea::ConstBatch images, std::span<float> outputs);
//
// If only some of its instances have one of these, `bool offers(std::string_view id) const` says which.
#pragma once

#include <fovea/abi/model.h>
#include <fovea/model_info.hpp>
#include <fovea/plugin.hpp>
#include <fovea/training.hpp>

namespace fovea {

/// A model, as its user sees it. Every array is laid out image by image.
class Model : public Instance {
public:
    struct Gradient {
        std::vector<float> activation;
        std::vector<float> gradient;
    };

    Model(Host host, const Value& table) : Instance(host, "model", table) { describe(); }
    Model(fovea_instance lent, Value options) : Instance(lent, std::move(options)) { describe(); }

    const ModelInfo& info() const { return info_; }

    /// `outputs` has room for `info().outputs` numbers an image.
    void forward(ConstBatch images, std::span<float> outputs) const {
        call(functions_->forward, detail::Tensor(images).get(), outputs_of(images, outputs).get());
    }

    bool has_features() const { return find<fovea_features>(FOVEA_FEATURES_ID) != nullptr; }
    bool has_gradient() const { return find<fovea_gradient>(FOVEA_GRADIENT_ID) != nullptr; }
    bool has_map() const { return find<fovea_map>(FOVEA_MAP_ID) != nullptr; }
    bool has_reason() const { return find<fovea_reason>(FOVEA_REASON_ID) != nullptr; }
    bool has_training() const { return find<fovea_training>(FOVEA_TRAINING_ID) != nullptr; }

    std::vector<Layer> layers() const { return call(feature_functions()->layers).as<std::vector<Layer>>(); }

    /// One of `layers`, or "input".
    Layer layer(const std::string& name) const {
        if (name == "input") return {name, 3, info_.size};
        std::string known;
        for (const Layer& layer : layers()) {
            if (layer.name == name) return layer;
            known += ", " + layer.name;
        }
        throw InputError(title() + " has no layer \"" + name + "\"\nits layers are input" + known);
    }

    std::vector<std::vector<float>> features(ConstBatch images, const std::vector<std::string>& names) const {
        std::vector<std::vector<float>> features(names.size());
        std::deque<detail::Tensor> shapes;
        std::vector<const char*> texts;
        std::vector<fovea_tensor> tensors;
        for (std::size_t i = 0; i < names.size(); ++i) {
            texts.push_back(names[i].c_str());
            tensors.push_back(*shapes.emplace_back(allocate(images, layer(names[i]), features[i])).get());
        }
        call(feature_functions()->features, detail::Tensor(images).get(), texts.data(), tensors.data(), names.size());
        return features;
    }

    Gradient gradient(ConstBatch images, std::span<const float> d_outputs, const std::string& name) const {
        const auto* functions = need<fovea_gradient>(FOVEA_GRADIENT_ID, "gradient");
        const Layer shape = layer(name);
        Gradient result;
        call(functions->gradient, detail::Tensor(images).get(), outputs_of(images, d_outputs).get(), name.c_str(),
             allocate(images, shape, result.activation).get(), allocate(images, shape, result.gradient).get());
        return result;
    }

    MapInfo map_info() const { return call(need<fovea_map>(FOVEA_MAP_ID, "map")->describe).as<MapInfo>(); }

    /// As `forward`, and returns a map of the input's size for each image.
    std::vector<float> map(ConstBatch images, std::span<float> outputs) const {
        std::vector<float> maps(images.count * images.extent().area());
        call(need<fovea_map>(FOVEA_MAP_ID, "map")->map, detail::Tensor(images).get(), outputs_of(images, outputs).get(),
             detail::Tensor(maps.data(), {images.count, images.height, images.width}).get());
        return maps;
    }

    std::string reason(ConstImage image) const {
        return call(need<fovea_reason>(FOVEA_REASON_ID, "reason")->reason, detail::Tensor(image).get()).text();
    }

    /// Empty if it has nothing but `forward`.
    std::vector<Arithmetic> arithmetics() const {
        const auto* functions = find<fovea_estimate>(FOVEA_ESTIMATE_ID);
        if (functions == nullptr) return {};
        return call(functions->arithmetics).as<std::vector<Arithmetic>>();
    }

    /// As `forward`, in one of `arithmetics`.
    void estimate(const std::string& arithmetic, ConstBatch images, std::span<float> outputs) const {
        call(need<fovea_estimate>(FOVEA_ESTIMATE_ID, "other arithmetic")->estimate, arithmetic.c_str(),
             detail::Tensor(images).get(), outputs_of(images, outputs).get());
    }

protected:
    void describe() {
        info_ = call(functions_->describe).as<ModelInfo>();
        info_.override_with(read_shared<ModelOptions>(options()));
        if (info_.size.height < 1 || info_.size.width < 1)
            throw InputError(title() + " does not know its input size\ngive it as model.size, such as 224");
    }

private:
    const fovea_features* feature_functions() const { return need<fovea_features>(FOVEA_FEATURES_ID, "features"); }

    detail::Tensor outputs_of(ConstBatch images, std::span<const float> outputs) const {
        if (images.extent() != info_.size || std::ssize(outputs) != std::ptrdiff_t{images.count} * info_.outputs)
            throw Error(title() + " was given images or outputs of the wrong size");
        return {outputs.data(), {images.count, info_.outputs}};
    }

    static detail::Tensor allocate(ConstBatch images, const Layer& layer, std::vector<float>& values) {
        values.resize(static_cast<std::size_t>(images.count) * layer.size());
        return {values.data(), {images.count, layer.channels, layer.extent.height, layer.extent.width}};
    }

    const fovea_model* functions_ = need<fovea_model>(FOVEA_MODEL_ID, "model");
    ModelInfo info_;
};

namespace detail {

template <class Plugin> struct ModelExport {
    static fovea_status describe(void* self, const fovea_reply* reply) {
        return guard(reply, [&] { send(reply, self_as<Plugin>(self).info()); });
    }

    static fovea_status forward(void* self, const fovea_tensor* images, const fovea_tensor* outputs,
                                const fovea_reply* reply) {
        return guard(reply, [&] { self_as<Plugin>(self).forward(batch_of(images), values_of(outputs)); });
    }

    static fovea_status layers(void* self, const fovea_reply* reply) {
        return guard(reply, [&] { send(reply, self_as<Plugin>(self).layers()); });
    }

    static fovea_status features(void* self, const fovea_tensor* images, const char* const* layers,
                                 const fovea_tensor* outs, std::size_t count, const fovea_reply* reply) {
        return guard(reply, [&] {
            const std::vector<std::string> names(layers, layers + count);
            std::vector<std::span<float>> values(count);
            for (std::size_t i = 0; i < count; ++i) values[i] = values_of(outs + i);
            self_as<Plugin>(self).features(batch_of(images), names, values);
        });
    }

    static fovea_status gradient(void* self, const fovea_tensor* images, const fovea_tensor* d_outputs,
                                 const char* layer, const fovea_tensor* activation, const fovea_tensor* gradient,
                                 const fovea_reply* reply) {
        return guard(reply, [&] {
            self_as<Plugin>(self).gradient(batch_of(images), values_of(d_outputs), layer, values_of(activation),
                                           values_of(gradient));
        });
    }

    static fovea_status map_info(void* self, const fovea_reply* reply) {
        return guard(reply, [&] { send(reply, self_as<Plugin>(self).map_info()); });
    }

    static fovea_status map(void* self, const fovea_tensor* images, const fovea_tensor* outputs,
                            const fovea_tensor* maps, const fovea_reply* reply) {
        return guard(reply, [&] { self_as<Plugin>(self).map(batch_of(images), values_of(outputs), values_of(maps)); });
    }

    static fovea_status reason(void* self, const fovea_tensor* image, const fovea_reply* reply) {
        return guard(reply, [&] { send(reply, self_as<Plugin>(self).reason(ConstImage(image_of(image)))); });
    }

    static fovea_status arithmetics(void* self, const fovea_reply* reply) {
        return guard(reply, [&] { send(reply, self_as<Plugin>(self).arithmetics()); });
    }

    static fovea_status estimate(void* self, const char* arithmetic, const fovea_tensor* images,
                                 const fovea_tensor* outputs, const fovea_reply* reply) {
        return guard(reply, [&] { self_as<Plugin>(self).estimate(arithmetic, batch_of(images), values_of(outputs)); });
    }

    static const void* functions([[maybe_unused]] void* self, const char* id) {
        if constexpr (requires { &Plugin::offers; }) {
            if (std::string_view(id) != FOVEA_MODEL_ID && !self_as<Plugin>(self).offers(id)) return nullptr;
        }
        if constexpr (requires { &Plugin::map; }) {
            static constexpr fovea_map table{sizeof(fovea_map), map_info, map};
            if (std::string_view(id) == FOVEA_MAP_ID) return &table;
        }
        if constexpr (requires { &Plugin::reason; }) {
            static constexpr fovea_reason table{sizeof(fovea_reason), reason};
            if (std::string_view(id) == FOVEA_REASON_ID) return &table;
        }
        if constexpr (requires { &Plugin::arithmetics; }) {
            static constexpr fovea_estimate table{sizeof(fovea_estimate), arithmetics, estimate};
            if (std::string_view(id) == FOVEA_ESTIMATE_ID) return &table;
        }
        if constexpr (requires { &Plugin::accumulate; }) {
            if (std::string_view(id) == FOVEA_TRAINING_ID) return &TrainingExport<Plugin>::table;
        }
        if constexpr (requires { &Plugin::features; }) {
            static constexpr fovea_features table{sizeof(fovea_features), layers, features};
            if (std::string_view(id) == FOVEA_FEATURES_ID) return &table;
        }
        if constexpr (requires { &Plugin::gradient; }) {
            static constexpr fovea_gradient table{sizeof(fovea_gradient), gradient};
            if (std::string_view(id) == FOVEA_GRADIENT_ID) return &table;
        }
        static constexpr fovea_model table{sizeof(fovea_model), describe, forward};
        return std::string_view(id) == FOVEA_MODEL_ID ? &table : nullptr;
    }
};

} // namespace detail
} // namespace fovea

#define FOVEA_MODEL(Class, name) FOVEA_PLUGIN(Class, ::fovea::detail::ModelExport<Class>::functions, "model", name)
