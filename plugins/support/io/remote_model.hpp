#pragma once

#include "io/channel.hpp"

#include <fovea/model_info.hpp>

namespace fovea::python {

/// The functions of a model plugin, for a network in a Python process. Each goes to the method of the same name in
/// sdk/python/fovea/_open_model.py.
class RemoteModel {
public:
    /// Opens the model that `table` describes.
    RemoteModel(Channel& channel, Host host, const Value& table)
        : channel_(&channel), host_(host), opened_(channel.call(host, "open", table)) {}

    /// What Python replied to that.
    const Value& opened() const { return opened_; }

    void forward(ConstBatch images, std::span<float> outputs) const {
        call("forward", {}, {images}, {{outputs, rows(images)}});
    }

    std::vector<Layer> layers() const {
        if (!layers_) layers_ = call("layers").as<std::vector<Layer>>();
        return *layers_;
    }

    void features(ConstBatch images, std::span<const std::string> layers,
                  std::span<const std::span<float>> outs) const {
        std::vector<Output> arrays;
        arrays.reserve(outs.size());
        for (const std::span<float> out : outs) arrays.push_back(flat(out));
        call("features", Value::table({{"layers", std::vector(layers.begin(), layers.end())}}), {images}, arrays);
    }

    void gradient(ConstBatch images, std::span<const float> d_outputs, const std::string& layer,
                  std::span<float> activation, std::span<float> gradient) const {
        call("gradient", Value::table({{"layer", layer}}), {images, {d_outputs, rows(images)}},
             {flat(activation), flat(gradient)});
    }

protected:
    Value call(const char* method, Value arguments = {}, const std::vector<Input>& inputs = {},
               const std::vector<Output>& outputs = {}) const {
        return channel_->call(host_, method, arguments.set("handle", opened_["handle"]), inputs, outputs);
    }

private:
    static Output flat(std::span<float> values) { return {values, {static_cast<int>(values.size())}}; }
    std::vector<int> rows(ConstBatch images) const { return {images.count, opened_["info"]["outputs"].as<int>()}; }

    Channel* channel_;
    Host host_;
    Value opened_;
    mutable std::optional<std::vector<Layer>> layers_; ///< found by a trial, which most tasks never need
};

} // namespace fovea::python
