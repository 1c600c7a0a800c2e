#include "graph.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace fovea::onnx {
namespace {

int fixed(std::int64_t length) {
    return static_cast<int>(std::clamp<std::int64_t>(length, 0, std::numeric_limits<int>::max()));
}

/// Images that differ in colour and texture.
std::vector<float> patterns(int count, Extent size) {
    std::vector<float> pixels(count * 3 * size.area());
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        const auto position = static_cast<float>(i);
        pixels[i] = position / static_cast<float>(pixels.size()) * (0.6F + 0.4F * std::sin(std::sqrt(position)));
    }
    return pixels;
}

} // namespace

Session::Signature classifier_signature(const std::string& file, const std::string& output_name) {
    return [=](const Names& inputs, const Names& outputs) -> std::size_t {
        if (inputs.size() != 1)
            throw InputError(fmt::format("{} has {} inputs: {}\nexport it with the image as its only input", file,
                                         inputs.size(), fmt::join(inputs, ", ")));
        if (output_name.empty() && outputs.size() == 1) return 0;
        const auto found = std::ranges::find(outputs, output_name.empty() ? "logits" : output_name);
        if (found == outputs.end())
            throw InputError(fmt::format("{} has {}\nset model.output_name to one of: {}", file,
                                         output_name.empty() ? "several outputs" : "no output \"" + output_name + '"',
                                         fmt::join(outputs, ", ")));
        return found - outputs.begin();
    };
}

InputLayout::InputLayout(const Shape& shape, const std::string& layout, const std::string& file) {
    const Shape axes = shape.empty() ? Shape(4, -1) : shape;
    const auto may_be_colour = [&](std::size_t axis) { return axes[axis] == 3 || axes[axis] < 0; };
    const bool first = axes.size() == 4 && layout != "nhwc" && may_be_colour(1);
    const bool last = axes.size() == 4 && layout != "nchw" && may_be_colour(3);
    if (!first && !last)
        throw InputError(fmt::format("{} takes an input of shape {}{}\nFovea gives batches of RGB images: "
                                     "[batch, 3, height, width] or [batch, height, width, 3]",
                                     file, shape, layout == "auto" ? "" : ", which is not " + layout));
    if (first && last && axes[1] == axes[3])
        throw InputError(fmt::format("the input shape {} of {} does not show where the colours are\n"
                                     "set model.layout to \"nchw\" or \"nhwc\"",
                                     shape, file));
    channels_last = last && (!first || axes[3] == 3);
    batch = fixed(axes[0]);
    size = channels_last ? Extent{fixed(axes[1]), fixed(axes[2])} : Extent{fixed(axes[2]), fixed(axes[3])};
}

Graph::Graph(Host host, std::unique_ptr<const Session> session, const InputLayout& layout, const ModelInfo& info,
             std::string file)
    : host_(host), session_(std::move(session)), layout_(layout), size_(info.size), file_(std::move(file)),
      gives_masks_(info.output == "mask") {
    const auto differs = [](int needed, int given) { return needed != 0 && needed != given; };
    if (differs(layout.size.height, size_.height) || differs(layout.size.width, size_.width))
        throw InputError(fmt::format("{} takes images of {} by {} pixels, but the model's size is {} by {}\n"
                                     "set model.size to match, or export it again",
                                     file_, layout.size.height, layout.size.width, size_.height, size_.width));
    for (std::size_t channel = 0; channel < 3; ++channel) {
        mean_[channel] = static_cast<float>(info.mean[channel]);
        scale_[channel] = static_cast<float>(1 / info.std[channel]);
    }
    const int count = layout_.batch != 0 ? layout_.batch : 2;
    patterns_ = patterns(count, size_);
    const ConstBatch images{patterns_.data(), count, size_.height, size_.width};
    const ConstBatch first{patterns_.data(), 1, size_.height, size_.width};
    try {
        try_out(images);
    } catch (const InputError&) {
        if (layout_.batch != 0) throw;
        // An exporter that traces can declare the batch size free, yet build its example's size of 1 into the graph.
        layout_.batch = 1;
        try_out(first);
    }
    // Batch norm or dropout left in training mode would make a verdict depend on its batch.
    constexpr float float16_rounding = 1e-2F;
    if (!repeats_trial(nullptr, float16_rounding))
        throw InputError(fmt::format("{} gives one image different outputs in different batches\n"
                                     "call model.eval() before exporting it",
                                     file_));
}

bool Graph::repeats_trial(const Compiled* compiled, float tolerance) const {
    std::vector<float> alone(outputs_);
    answer(compiled, {patterns_.data(), 1, size_.height, size_.width}, alone);
    const auto before = std::span(trial_).first(alone.size());
    const float largest = std::abs(std::ranges::max(before, {}, [](float value) { return std::abs(value); }));
    return std::ranges::equal(alone, before, [&](float now, float then) {
        return !std::isfinite(then) || std::abs(now - then) <= tolerance * (1 + largest);
    });
}

void Graph::compile() {
    if (session_->device() != "cpu" || !session_->in_float32()) return;
    plan_ = {file_, session_->output_name(), input_shape(std::max(layout_.batch, 1)), host_.threads(),
             std::min(host_.threads(), most_lanes)};
    try {
        auto compiled = std::make_unique<const Compiled>(plan_, false);
        constexpr float float32_rounding = 1e-4F;
        if (!repeats_trial(compiled.get(), float32_rounding)) throw Error("OpenVINO gives other outputs");
        compiled_ = std::move(compiled);
        session_.reset();
    } catch (const Error&) {
        host_.note("OpenVINO cannot run this graph as ONNX Runtime does, so ONNX Runtime runs it");
    }
}

std::vector<Arithmetic> Graph::arithmetics() const {
    if (!compiled_) return {};
    return {{"bfloat16", compiled_->processor_has_bfloat16()}};
}

void Graph::estimate(ConstBatch images, std::span<float> outputs) {
    if (!coarse_) coarse_ = std::make_unique<const Compiled>(plan_, true);
    answer(coarse_.get(), images, outputs);
}

void Graph::try_out(ConstBatch images) {
    const int count = images.count;
    Session::Output output;
    try {
        output = run(nullptr, images);
    } catch (const Error& error) {
        throw InputError(fmt::format("{}\ncheck model.size and model.layout", error.what()));
    }

    outputs_ = static_cast<int>(output.values.size() / count);
    trial_ = output.values;
    if (gives_masks_) {
        mask_shape_.emplace(output.shape, count, size_).copy_as_planes(output.values, trial_.data());
        return;
    }
    const bool batched = !output.shape.empty() && output.shape.front() == count;
    const auto long_axes = std::count_if(output.shape.begin() + (batched ? 1 : 0), output.shape.end(),
                                         [](std::int64_t length) { return length != 1; });
    if ((!batched && count != 1) || long_axes > 1 || output.values.empty())
        throw InputError(
            fmt::format("{} gives an output of shape {} for a batch of {}, not one row of numbers an image\n"
                        "export the model with its classifier, or choose another by model.output_name; for a "
                        "segmenter, set model.output = \"mask\"",
                        file_, output.shape, count));
}

void Graph::answer(const Compiled* compiled, ConstBatch images, std::span<float> outputs) const {
    const bool on_gpu = compiled == nullptr && session_->device() != "cpu";
    const int step = std::max(on_gpu && layout_.batch == 0 ? images.count : layout_.batch, 1);
    host_.parallel_for((images.count + step - 1) / step, [&](std::size_t part) {
        const int first = static_cast<int>(part) * step;
        const int count = std::min(step, images.count - first);
        const Session::Output output = run(compiled, {images[first].data, count, images.height, images.width});
        if (std::ssize(output.values) != std::ptrdiff_t{step} * outputs_)
            throw Error(fmt::format("{} gives {} numbers for a batch of {}", file_, output.values.size(), step));
        const std::span rows = std::span(output.values).first(count * outputs_);
        if (mask_shape_) mask_shape_->copy_as_planes(rows, &outputs[first * outputs_]);
        else std::ranges::copy(rows, &outputs[first * outputs_]);
    });
}

Session::Output Graph::run(const Compiled* compiled, ConstBatch images) const {
    const int rows = std::max(layout_.batch, images.count);
    std::vector<float> input(rows * images[0].size());
    for (int i = 0; i < images.count; ++i) normalise(images[i], input.data() + i * images[i].size());
    if (compiled != nullptr) return {.shape = {}, .values = compiled->run(input)};
    return session_->run({{input_shape(rows), input}});
}

Shape Graph::input_shape(int images) const {
    return layout_.channels_last ? Shape{images, size_.height, size_.width, 3}
                                 : Shape{images, 3, size_.height, size_.width};
}

void Graph::normalise(ConstImage image, float* out) const {
    for (int channel = 0; channel < 3; ++channel) {
        const std::span<const float> plane = image.plane(channel);
        const auto normalised = [mean = mean_[channel], scale = scale_[channel]](float x) {
            return (x - mean) * scale;
        };
        if (layout_.channels_last)
            for (std::size_t i = 0; i < plane.size(); ++i) out[3 * i + channel] = normalised(plane[i]);
        else std::ranges::transform(plane, out + channel * plane.size(), normalised);
    }
}

} // namespace fovea::onnx
