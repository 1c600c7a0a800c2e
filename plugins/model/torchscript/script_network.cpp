#include "script_network.hpp"

#include "weights/mask_shape.hpp"

#include <ATen/ops/cat.h>
#include <c10/core/GradMode.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace fovea::torchscript {
namespace {

/// Where the batch is free, this many images at once keep the memory flat.
constexpr std::int64_t usual_batch = 8;

/// Whether the tensor is one row of numbers an image. A batch of one may have been squeezed away.
bool is_rows(const at::Tensor& tensor, std::int64_t count) {
    const bool batched = tensor.dim() > 0 && tensor.size(0) == count;
    const auto long_axes = std::ranges::count_if(tensor.sizes().slice(batched ? 1 : 0), [](auto n) { return n != 1; });
    return tensor.is_floating_point() && (batched || count == 1) && long_axes <= 1 && tensor.numel() > 0;
}

} // namespace

ScriptNetwork::ScriptNetwork(const std::filesystem::path& file, const Settings& settings, const at::Tensor& images)
    : file_(file), output_name_(settings.output_name), masks_(settings.masks), script_(file, images.device(), true) {
    const c10::NoGradGuard no_gradient;
    // float32 is the faster on a CPU and the more exact anywhere, but a module may have its own precision built in.
    if (!find_call(settings, images, at::kFloat)) {
        script_ = Script(file, images.device(), false);
        if (!find_call(settings, images, script_.precision() == at::kFloat ? at::kHalf : script_.precision()))
            throw InputError(fmt::format("{} fails on images of {} by {} pixels: {}\n"
                                         "check model.size, model.layout and model.batch_size; for a segmenter, set "
                                         "model.output = \"mask\"",
                                         file_, images.size(2), images.size(3), failure_));
    }
}

bool ScriptNetwork::find_call(const Settings& settings, const at::Tensor& images, at::ScalarType precision) {
    for (const int batch :
         settings.batch_size ? std::vector{*settings.batch_size} : std::vector{0, 1, 2, 4, 8, 16, 32}) {
        const auto works_as = [&](Layout layout) { return works({precision, layout, batch}, images); };
        if (settings.layout != "nhwc" && works_as(Layout::nchw)) {
            if (!works_as(Layout::channels_last)) call_.layout = Layout::nchw;
            return true;
        }
        if (settings.layout != "nchw" && works_as(Layout::nhwc)) return true;
    }
    return false;
}

bool ScriptNetwork::works(const Call& call, const at::Tensor& images) {
    call_ = call;
    at::Tensor alone;
    at::Tensor together;
    try {
        alone = run(images.narrow(0, 0, 1), {});
        together = run(images, {});
        if (alone.size(1) != together.size(1)) throw Error("its count of outputs depends on the batch");
    } catch (const InputError&) {
        throw;
    } catch (const Error& error) {
        if (failure_.empty()) failure_ = error.what();
        return false;
    }
    constexpr float float16_rounding = 1e-2F;
    if (alone[0].sub(together[0]).abs().max().item<float>() > float16_rounding * (1 + alone.abs().max().item<float>()))
        throw InputError(fmt::format("{} gives one image different outputs in different batches\n"
                                     "call model.eval() before tracing it, or script it instead",
                                     file_));
    trial_ = together.cpu().contiguous();
    return true;
}

at::Tensor ScriptNetwork::run(at::Tensor x, const networks::Probe& /*probe*/) const {
    // A segmenter's activations are so large that even one image's keep every thread busy.
    const std::int64_t free_batch = masks_ && x.is_cpu() ? 1 : usual_batch;
    std::vector<at::Tensor> rows;
    for (const at::Tensor& part : x.split(call_.batch > 0 ? call_.batch : free_batch)) {
        const std::int64_t spare = call_.batch - part.size(0);
        // A copy in either case, since the module may change its input in place.
        const at::Tensor whole =
            spare > 0 ? at::cat({part, part.new_zeros({spare, 3, x.size(2), x.size(3)})}) : part.clone();
        rows.push_back(run_batch(whole).narrow(0, 0, part.size(0)));
    }
    return at::cat(rows);
}

at::Tensor ScriptNetwork::run_batch(at::Tensor x, bool planar) const {
    const std::int64_t count = x.size(0);
    const Extent size{static_cast<int>(x.size(2)), static_cast<int>(x.size(3))};
    x = x.to(call_.precision);
    if (call_.layout == Layout::nhwc) x = x.permute({0, 2, 3, 1});
    x = x.contiguous(call_.layout == Layout::channels_last && !planar ? at::MemoryFormat::ChannelsLast
                                                                      : at::MemoryFormat::Contiguous);
    const at::Tensor output = choose(script_(x), count);
    if (masks_) {
        if (!output.is_floating_point())
            throw InputError(file_ + " gives whole numbers for the pixels\nexport it without its argmax or threshold");
        const weights::MaskShape shape(output.sizes().vec(), count, size);
        return (shape.channels_last ? output.permute({0, 3, 1, 2}) : output).reshape({count, -1}).to(at::kFloat);
    }
    if (!is_rows(output, count))
        throw Error(fmt::format("it gives a {} tensor of shape {} for a batch of {}, not one row of numbers an image",
                                c10::toString(output.scalar_type()), output.sizes().vec(), count));
    return output.reshape({count, -1}).to(at::kFloat);
}

at::Tensor ScriptNetwork::choose(const Script::Outputs& outputs, std::int64_t count) const {
    if (outputs.empty()) throw InputError(file_ + " returns no tensor\nexport a model that returns its logits");
    std::vector<std::string> names;
    std::vector<at::Tensor> candidates;
    for (const auto& [name, tensor] : outputs) {
        if (name == (output_name_.empty() ? "logits" : output_name_)) return tensor;
        if (masks_ ? tensor.dim() > 2 : is_rows(tensor, count)) candidates.push_back(tensor);
        names.push_back(name);
    }
    if (output_name_.empty() && candidates.size() <= 1) return candidates.empty() ? outputs[0].second : candidates[0];
    if (names == std::vector{std::string()})
        throw InputError(file_ + " has one output, which has no name\nleave out model.output_name");
    throw InputError(
        fmt::format("{} has {}\nset model.output_name to one of: \"{}\"", file_,
                    output_name_.empty() ? "several outputs" : fmt::format("no output \"{}\"", output_name_),
                    fmt::join(names, "\", \"")));
}

} // namespace fovea::torchscript
