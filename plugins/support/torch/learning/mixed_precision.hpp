#pragma once

#include <ATen/autocast_mode.h>

namespace fovea::learning {

/// While it lives and is on, this thread's products are in bfloat16, as under `torch.autocast`. Weights stay float32.
class MixedPrecision {
public:
    MixedPrecision(c10::Device device, bool on) : device_(device.type()) {
        at::autocast::set_autocast_dtype(device_, at::kBFloat16);
        at::autocast::set_autocast_enabled(device_, on);
    }
    MixedPrecision(const MixedPrecision&) = delete;
    MixedPrecision& operator=(const MixedPrecision&) = delete;
    ~MixedPrecision() {
        at::autocast::set_autocast_enabled(device_, false);
        at::autocast::clear_cache();
    }

private:
    c10::DeviceType device_;
};

} // namespace fovea::learning
