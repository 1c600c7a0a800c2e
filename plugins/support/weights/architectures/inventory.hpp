#pragma once

#include "weights/state_dict.hpp"

#include <fovea/host.hpp>
#include <fovea/model_info.hpp>

#include <map>

namespace fovea::weights {

/// Parts of another library's names, each with what timm has in its place. They are applied in order, and a `^`
/// at the start ties one to the start of the name.
using Renaming = std::vector<std::pair<std::string, std::string>>;

/// How an architecture's tensors are found in a file.
struct Naming {
    Renaming renaming;
    std::string mark; ///< timm's name for a tensor that every such network has

    /// `key` is `model.state_dict`.
    WantedNetwork wanted(const std::string& key = {}) const;
};

/// Holds a file's tensors against those that an architecture needs, and reports every difference at once.
class Inventory {
public:
    /// A length that is unknown because tensors are missing. It matches any length, so that one fault is listed once.
    static constexpr std::int64_t any = -1;

    /// Keeps a reference to `file`.
    Inventory(const StateDict& file, const Renaming& renaming);

    std::string file_name() const { return file_->file().string(); }
    const Value& arguments() const { return file_->arguments(); }
    bool has(const std::string& name) const { return unclaimed_.contains(name) || claimed_.contains(name); }
    /// What the file calls the tensor; empty if it has none.
    std::string stored_name(const std::string& name) const;
    /// Whether any name contains `part`, which may start with `^`.
    bool mentions(const std::string& part) const;
    /// How many of PREFIX0., PREFIX1., ... there are from `first` on. One missing among others is counted.
    int count(const std::string& prefix, int first = 0) const;
    std::int64_t length(const std::string& name, std::size_t axis) const;
    /// The length that most of these tensors have along their first axis.
    std::int64_t usual_length(const std::vector<std::string>& names) const;

    void expect(const std::string& name, const Shape& shape);
    /// NAME.weight of this shape, and NAME.bias.
    void expect_affine(const std::string& name, const Shape& shape);
    /// Passes over the tensors whose names contain `part`, which take no part in inference.
    void ignore(const std::string& part);

    /// Throws an InputError if any tensor is missing, unexpected or misshapen for `architecture`.
    void check(const std::string& architecture) const;
    /// The names of those that were expected and found. The next two take only these.
    std::vector<std::string> expected() const;
    const Shape& shape(const std::string& name) const { return file_->shape(claimed_.at(name)); }
    /// As `StateDict::copy_to`. Throws an InputError if the tensor is not finite.
    void read(const std::string& name, std::span<float> values) const;

private:
    const Shape* shape_of(const std::string& name) const;

    const StateDict* file_;
    /// From timm's names to the file's.
    std::map<std::string, std::string> unclaimed_;
    std::map<std::string, std::string> claimed_;
    std::vector<std::string> missing_;
    std::vector<std::string> repeated_;
    std::vector<std::string> misshapen_;
};

/// For a plugin's `files`: any file with one of `extensions`, and any repository on the hub.
std::vector<std::string> patterns_of(std::vector<std::string> extensions);

/// For a plugin's `accepts`: whether `weights` is a state dict with such a network in it.
bool holds_tensors(Host host, const std::string& weights, const Naming& naming);

/// Warns if the file holds other networks than the one that was taken, unless `key` chose it. Returns the keys that
/// would choose each of them, for `ModelInfo::alternatives`.
std::vector<Value> other_networks(Host host, const StateDict& file, const std::string& key);

/// Describes the first key that config.json, or timm's `model_args` in it, sets otherwise than the table `usual`,
/// as a variant of `family`. Empty if there is none.
std::string unusual_key(const Value& config, const Value& usual, const std::string& family);

/// Throws the InputError for a variant that only its own library can compute.
[[noreturn]] void refuse_variant(const std::string& file, const std::string& variant);

/// Throws an InputError if the network has no outputs.
void require_head(const ModelInfo& info);

} // namespace fovea::weights
