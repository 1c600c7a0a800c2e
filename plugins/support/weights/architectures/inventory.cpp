#include "weights/architectures/inventory.hpp"

#include "io/json.hpp"
#include "weights/source.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace fovea::weights {
namespace {

std::size_t find(const std::string& name, std::string_view part) {
    if (part.starts_with('^')) return name.starts_with(part.substr(1)) ? 0 : std::string::npos;
    return name.find(part);
}

std::string renamed(std::string name, const Renaming& renaming) {
    for (const auto& [part, replacement] : renaming)
        if (const std::size_t start = find(name, part); start != std::string::npos)
            name.replace(start, part.size() - (part.starts_with('^') ? 1 : 0), replacement);
    return name;
}

std::string describe(const Shape& shape) {
    std::vector<std::string> lengths;
    lengths.reserve(shape.size());
    for (const std::int64_t length : shape)
        lengths.push_back(length == Inventory::any ? "any" : std::to_string(length));
    return fmt::format("[{}]", fmt::join(lengths, ", "));
}

/// Another architecture's file differs in hundreds of tensors, of which a screenful says enough.
std::string listed(const char* kind, std::span<const std::string> faults) {
    constexpr std::size_t most = 20;
    if (faults.empty()) return {};
    return fmt::format("\n{}: {}{}", kind, fmt::join(faults.first(std::min(most, faults.size())), "; "),
                       faults.size() > most ? fmt::format("; and {} more", faults.size() - most) : "");
}

} // namespace

WantedNetwork Naming::wanted(const std::string& key) const {
    return {key, [naming = *this](const std::string& name) { return renamed(name, naming.renaming) == naming.mark; }};
}

Inventory::Inventory(const StateDict& file, const Renaming& renaming) : file_(&file) {
    for (const std::string& name : file.names())
        if (!unclaimed_.emplace(renamed(name, renaming), name).second) repeated_.push_back(name);
}

bool Inventory::mentions(const std::string& part) const {
    const auto matches = [&](const auto& entry) { return find(entry.first, part) != std::string::npos; };
    return std::ranges::any_of(unclaimed_, matches) || std::ranges::any_of(claimed_, matches);
}

int Inventory::count(const std::string& prefix, int first) const {
    const auto present = [&](int index) { return mentions(fmt::format("^{}{}.", prefix, index)); };
    int end = first;
    while (present(end) || present(end + 1)) ++end;
    return end - first;
}

std::string Inventory::stored_name(const std::string& name) const {
    return has(name) ? (claimed_.contains(name) ? claimed_ : unclaimed_).at(name) : "";
}

const Shape* Inventory::shape_of(const std::string& name) const {
    return has(name) ? &file_->shape(stored_name(name)) : nullptr;
}

std::int64_t Inventory::length(const std::string& name, std::size_t axis) const {
    const Shape* shape = shape_of(name);
    return shape != nullptr && axis < shape->size() ? (*shape)[axis] : any;
}

std::int64_t Inventory::usual_length(const std::vector<std::string>& names) const {
    std::vector<std::int64_t> lengths;
    for (const std::string& name : names)
        if (length(name, 0) != any) lengths.push_back(length(name, 0));
    if (lengths.empty()) return any;
    return std::ranges::max(lengths, {}, [&](std::int64_t value) { return std::ranges::count(lengths, value); });
}

void Inventory::expect(const std::string& name, const Shape& shape) {
    const Shape* found = shape_of(name);
    if (found == nullptr) {
        missing_.push_back(name);
        return;
    }
    claimed_.insert(unclaimed_.extract(name));
    const auto fits = [](std::int64_t given, std::int64_t wanted) {
        return given > 0 && (wanted == any || given == wanted);
    };
    if (!std::ranges::equal(*found, shape, fits))
        misshapen_.push_back(fmt::format("{} is {}, not {}", claimed_.at(name), describe(*found), describe(shape)));
}

void Inventory::expect_affine(const std::string& name, const Shape& shape) {
    expect(name + ".weight", shape);
    expect(name + ".bias", {shape.front()});
}

void Inventory::ignore(const std::string& part) {
    std::erase_if(unclaimed_, [&](const auto& entry) { return find(entry.first, part) != std::string::npos; });
}

void Inventory::check(const std::string& architecture) const {
    std::vector<std::string> unexpected = repeated_;
    for (const auto& entry : unclaimed_) unexpected.push_back(entry.second);
    const std::string faults =
        listed("missing", missing_) + listed("unexpected", unexpected) + listed("wrong shape", misshapen_);
    if (faults.empty()) return;
    const std::string& own_key = file_->network().own_key;
    const std::string advice =
        missing_.empty() && misshapen_.empty() && !own_key.empty()
            ? fmt::format(
                  "if its forward pass does without these, set model.state_dict = \"{}\"; if not, export it to ONNX",
                  own_key)
            : "save the whole state dict, or export any other architecture to ONNX";
    throw InputError(
        fmt::format("{} does not hold the tensors of a {}{}\n{}", file_name(), architecture, faults, advice));
}

std::vector<std::string> Inventory::expected() const {
    std::vector<std::string> names;
    names.reserve(claimed_.size());
    for (const auto& entry : claimed_) names.push_back(entry.first);
    return names;
}

void Inventory::read(const std::string& name, std::span<float> values) const {
    const std::string& stored = claimed_.at(name);
    file_->copy_to(stored, values);
    // A fused ReLU turns NaN into 0, so the outputs would not show it.
    if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); }))
        throw InputError(fmt::format("{}: {} holds NaN or infinity\nthe training diverged; use an earlier checkpoint",
                                     file_name(), stored));
}

std::vector<std::string> patterns_of(std::vector<std::string> extensions) {
    for (std::string& extension : extensions) extension.insert(0, "*");
    extensions.emplace_back("hf://*");
    return extensions;
}

bool holds_tensors(Host host, const std::string& weights, const Naming& naming) {
    if (!offers(host, weights, state_dict_extensions())) return false;
    const std::filesystem::path file = locate(host, weights, state_dict_extensions()).file;
    return !is_torchscript(file) && holds_network(file, naming.wanted());
}

std::vector<Value> other_networks(Host host, const StateDict& file, const std::string& key) {
    const ChosenNetwork& network = file.network();
    if (key.empty() && !network.others.empty())
        host.warn(
            fmt::format("{} holds several models: {} is used, and not {:?}\nname the one to test in model.state_dict",
                        file.file().filename().string(),
                        network.key.empty() ? "the one without a prefix" : fmt::format("{:?}", network.key),
                        fmt::join(network.others, " or ")));
    std::vector<Value> alternatives;
    alternatives.reserve(network.others.size());
    for (const std::string& other : network.others) alternatives.push_back(Value::table({{"state_dict", other}}));
    return alternatives;
}

std::string unusual_key(const Value& config, const Value& usual, const std::string& family) {
    for (const std::string& key : usual.keys())
        for (const Value* table : {&config, &config["model_args"]})
            if (table->has(key) && (*table)[key] != usual[key])
                return fmt::format("a {} with {} = {}", family, key, files::write_json((*table)[key]));
    return {};
}

void refuse_variant(const std::string& file, const std::string& variant) {
    throw InputError(fmt::format("{} holds {}, which Fovea does not compute itself\n"
                                 "export the model to ONNX, as docs/models.md shows; "
                                 "in the Python package, model.type = \"timm\" runs any architecture of timm's",
                                 file, variant));
}

void require_head(const ModelInfo& info) {
    if (info.outputs == 0)
        throw InputError("the weights are a " + info.about +
                         " without a head: it gives features, but no answer\n"
                         "use weights that were trained to classify");
}

} // namespace fovea::weights
