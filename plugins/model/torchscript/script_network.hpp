#pragma once

#include "script.hpp"
#include "torch/networks/network.hpp"

namespace fovea::torchscript {

struct Settings {
    std::string layout; ///< auto, nchw or nhwc
    std::optional<int> batch_size;
    std::string output_name;
    bool masks = false; ///< whether it gives one for each image, in place of a row
};

/// A module, and the way to call it. TorchScript keeps no shapes, so that way is found by trial.
class ScriptNetwork : public networks::Network {
public:
    /// `images` are a few normalised ones that differ. Throws an InputError if no way gives a row for each.
    ScriptNetwork(const std::filesystem::path& file, const Settings& settings, const at::Tensor& images);

    /// The outputs for those images.
    const at::Tensor& trial() const { return trial_; }

    std::vector<Layer> layers() const override { return {}; }
    /// A module may write to its own attributes, so no two threads run it at once.
    int images_at_once() const override { return 0; }
    at::Tensor run(at::Tensor x, const networks::Probe& probe) const override;

    const Script& script() const { return script_; }
    /// Whether it takes float32 batches of any size.
    bool takes_any_batch() const { return call_.batch == 0 && call_.precision == at::kFloat; }
    /// As `run`, but the module sees the batch as it is; with `planar`, never with its channels last in memory.
    at::Tensor run_batch(at::Tensor x, bool planar = false) const;

private:
    /// `channels_last` is NCHW to the module, but lies in memory as convolutions like it. Not every `view` allows it.
    enum class Layout { channels_last, nchw, nhwc };

    struct Call {
        at::ScalarType precision = at::kFloat;
        Layout layout = Layout::nchw;
        int batch = 0; ///< 0 if it is free
    };

    bool find_call(const Settings& settings, const at::Tensor& images, at::ScalarType precision);
    bool works(const Call& call, const at::Tensor& images);
    at::Tensor choose(const Script::Outputs& outputs, std::int64_t count) const;

    std::string file_;
    std::string output_name_;
    bool masks_;
    Script script_;
    Call call_;
    at::Tensor trial_;
    std::string failure_; ///< of the first plain way that was tried
};

} // namespace fovea::torchscript
