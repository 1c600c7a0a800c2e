#include "checkpoint.hpp"

#include "io/bytes.hpp"
#include "io/hash.hpp"
#include "io/json.hpp"

#include <fmt/format.h>

namespace fovea::train {
namespace {

constexpr int checkpoint_format = 1;

} // namespace

void write_checkpoint(Run run, const char* name, const Trainer& trainer, const Position& position) {
    trainer.checkpoint([&](const std::string& /*its_name*/, std::string_view state) {
        const Value header = Value::table({{"format", checkpoint_format},
                                           {"epoch", position.epoch},
                                           {"seen", position.seen},
                                           {"sums", position.sums},
                                           {"sha256", files::sha256(state)}});
        run.write(name, (files::write_json(header) + '\n').append(state));
    });
}

Position read_checkpoint(Run run, const char* name, const Trainer& trainer) {
    const std::filesystem::path file = run.directory() / name;
    if (!std::filesystem::exists(file)) return {};
    const std::string bytes = files::read_bytes(file);
    try {
        const std::size_t end = bytes.find('\n');
        const Value header = files::parse_json(std::string_view(bytes).substr(0, end), "its first line");
        if (header["format"] != checkpoint_format) throw InputError("another version of Fovea wrote it");
        const std::string_view state = std::string_view(bytes).substr(end + 1);
        if (header["sha256"] != files::sha256(state)) throw InputError("it is damaged");
        trainer.load(state);
        return {header["epoch"].as<int>(), header["seen"].as<std::size_t>(), header["sums"].as<Losses>()};
    } catch (const Error& error) {
        throw InputError(
            fmt::format("cannot resume from {}: {}\ntrain from the start with --fresh", file.string(), error.what()));
    }
}

void remove_checkpoints(Run run) {
    for (const char* name : {latest_checkpoint, best_checkpoint}) std::filesystem::remove(run.directory() / name);
}

} // namespace fovea::train
