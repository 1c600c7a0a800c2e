#include "kernel/tools/contract/declaration.hpp"
#include "kernel/tools/contract/model.hpp"
#include "kernel/tools/contract/stand_ins.hpp"

#include <fovea/abi/explainer.h>

namespace fovea::kernel::contract {
namespace {

/// A new explainer, attached to a new model.
class Attached {
public:
    Attached(const TestHost& test_host, const Value& model)
        : model_(TestedPlugin(test_host.handle(), "model", model)), subject_(test_host.subject()),
          functions_(subject_.find<fovea_explainer>(FOVEA_EXPLAINER_ID)) {
        const fovea_instance lent = model_.subject.lend();
        expect_valid_scale(ask("attach", functions_->attach, subject_.self(), &lent,
                               detail::Borrowed(model_.subject.options()).get()));
    }

    /// Explains one of the outputs.
    Values explain(const Values& image, int output = 0) const {
        Values weights(model_.info.outputs);
        weights.at(output % std::max(model_.info.outputs, 1)) = 1;
        Buffer in("image", {3, size().height, size().width}, image);
        Buffer target("target", {model_.info.outputs}, weights);
        Buffer map("map", {size().height, size().width});
        ask("explain", functions_->explain, subject_.self(), in.tensor(), target.tensor(), std::uint64_t{1},
            map.tensor());
        in.expect_unchanged();
        target.expect_unchanged();
        return map.written();
    }

    Extent size() const { return model_.info.size; }

private:
    Network model_;
    TestedPlugin subject_;
    const fovea_explainer* functions_;
};

} // namespace

void check_explainer(const Checks& checks, TestHost& test_host) {
    const Value stand_in = Value::table({{"type", stand_in_type}});
    const Value model = test_host.model().is_null() ? stand_in : test_host.model();
    std::optional<Attached> plugin;
    checks.need("attach", "it takes a model that offers features, a gradient and a map", [&] {
        try {
            plugin.emplace(test_host, model);
        } catch (const InputError& error) {
            if (!test_host.model().is_null()) throw;
            throw InputError(std::string(error.what()) + "\nname a model that suits it, as in model.weights=PATH");
        }
    });
    const Values image = pictures(plugin->size());
    Values first;
    checks.need("output", "`explain` writes the whole map and nothing else, also for a black image", [&] {
        first = plugin->explain(image);
        plugin->explain(Values(image.size(), 0), 1);
    });
    checks.check("determinism", "the map depends on the arguments alone", [&] {
        plugin->explain(pictures(plugin->size(), 1, 1), 1);
        expect_same(first, plugin->explain(image), "two like calls differ");
        expect_same(first, Attached(test_host, model).explain(image), "two instances differ", rounding);
    });
    checks.check("pairing", "a model with outputs alone is explained, or refused by `attach`", [&] {
        std::optional<Attached> plain;
        if (accepted([&] { plain.emplace(test_host, Value(stand_in).set("plain", true)); }))
            plain->explain(pictures(plain->size()));
    });
    checks.check("errors", "it reports a model that fails", [&] {
        std::optional<Attached> broken;
        try {
            broken.emplace(test_host, Value(stand_in).set("broken", true));
        } catch (const Error&) {
            return;
        }
        expect_failure([&] { broken->explain(pictures(broken->size())); },
                       "it gives a map though every call of the model failed");
    });
}

} // namespace fovea::kernel::contract
