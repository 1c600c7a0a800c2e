#pragma once

#include "io/remote_model.hpp"
#include "weights/architectures/inventory.hpp"

namespace fovea::timm {

/// A network that timm computes. Python gets its tensors as plain numbers, and never opens their file.
class Network : public python::RemoteModel {
public:
    /// Of the tensors that `inventory` was told to expect. `plan` holds the arguments for a function of
    /// sdk/python/fovea/_timm_networks.py, whose name is its `family`. `layers` may be empty, for Python to find them.
    Network(Host host, const weights::Inventory& inventory, const ModelInfo& info, const std::string& device,
            const Value& plan, const std::vector<Layer>& layers = {});
    Network(const Network&) = delete;
    Network& operator=(const Network&) = delete;
    ~Network();
};

} // namespace fovea::timm
