#include "io/bytes.hpp"
#include "io/hash.hpp"
#include "io/json.hpp"
#include "tasks/home/head.hpp"
#include "torch/learning/nested.hpp"

namespace fovea::adapted {
namespace {

namespace fs = std::filesystem;

/// A network with the threshold or the head that the task `adapt` fitted to it.
class Adapted {
public:
    struct Options : ModelOptions {
        fs::path weights;
        std::string device = "auto";
    };

    static void declare(Params<Options>& params) {
        params.about("A model that was adapted to a clinic, with its threshold");
        params.files({home::head_file});
        params.add("weights", &Options::weights, "The model/ of an adapt run").required();
        params.add("device", &Options::device,
                   "Where its network runs: auto (a GPU if there is one), cpu, cuda or cuda:N");
    }

    Adapted(const Options& options, Host host)
        : file_(fs::is_directory(options.weights) ? options.weights / home::head_file : options.weights),
          stored_(read(file_)), base_(Model(host, table_of_base(options)), stored_.sides) {
        if (base_.model().info().hash != stored_.base_hash)
            throw InputError(file_.string() +
                             " was fitted to other weights than those it names\nrun the task \"adapt\" again");
    }

    bool offers(std::string_view /*id*/) const { return base_.model().has_features(); }

    ModelInfo info() const {
        ModelInfo info = base_.model().info();
        info.classes = base_.classes();
        info.outputs = static_cast<int>(info.classes.size());
        info.output = "logits";
        info.problem.clear();
        info.alternatives.clear();
        info.hash = files::sha256(files::write_json(Value::list({stored_.base_hash, stored_.sides, stored_.head})));
        info.about = (info.about.empty() ? base_.model().type() : info.about) + ", adapted";
        return info;
    }

    void forward(ConstBatch images, std::span<float> outputs) const { base_.forward(images, stored_.head, outputs); }

    std::vector<Layer> layers() const { return base_.model().layers(); }

    void features(ConstBatch images, std::span<const std::string> layers,
                  std::span<const std::span<float>> outs) const {
        const auto values = base_.model().features(images, {layers.begin(), layers.end()});
        for (std::size_t i = 0; i < outs.size(); ++i) std::ranges::copy(values[i], outs[i].begin());
    }

private:
    static home::Adaptation read(const fs::path& file) {
        const Value stored = files::parse_json(files::read_bytes(file), file);
        refuse_newer_format(stored, home::Adaptation().format, file);
        auto adaptation = stored.as<home::Adaptation>();
        if (!adaptation.base["weights"].is_text() || adaptation.sides.answers.size() != 2)
            throw InputError(file.string() + " is damaged\ncopy the whole folder that the task \"adapt\" wrote");
        return adaptation;
    }

    Value table_of_base(const Options& options) const {
        Value table = stored_.base_in(file_.parent_path());
        if (table.has("device")) table.set("device", options.device);
        ModelInfo given;
        given.override_with(options);
        return learning::with_shared_keys(table, given);
    }

    fs::path file_;
    home::Adaptation stored_;
    home::Base base_;
};

} // namespace
} // namespace fovea::adapted

FOVEA_MODEL(fovea::adapted::Adapted, "adapted")
