#include "timm_network.hpp"

#include "interpreter.hpp"

#include <functional>
#include <numeric>

namespace fovea::timm {
namespace {

python::RemoteModel open_with_tensors(Host host, const weights::Inventory& inventory, const Value& table) {
    static std::mutex mutex; // Python gathers the tensors of one network at a time
    const std::scoped_lock lock(mutex);
    interpreter().call(host, "begin", Value::table({{"file", inventory.file_name()}}));
    std::vector<float> values;
    for (const std::string& name : inventory.expected()) {
        host.throw_if_cancelled();
        const weights::Shape& shape = inventory.shape(name);
        values.resize(std::reduce(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies()));
        inventory.read(name, values);
        interpreter().call(host, "take", Value::table({{"name", name}}),
                           {{std::span(values), std::vector<int>(shape.begin(), shape.end())}});
    }
    return {interpreter(), host, table};
}

} // namespace

Network::Network(Host host, const weights::Inventory& inventory, const ModelInfo& info, const std::string& device,
                 const Value& plan, const std::vector<Layer>& layers)
    : RemoteModel(open_with_tensors(
          host, inventory,
          Value::table(
              {{"info", info}, {"plan", plan}, {"layers", layers}, {"device", device}, {"threads", host.threads()}}))) {
    host.note("the model runs in " + opened()["runtime"].text());
}

Network::~Network() try { call("close"); } catch (const std::exception&) {
    return; // Python has ended, and freed it
}

} // namespace fovea::timm
