#include "checkpoint.hpp"

#include "files/bytes.hpp"
#include "files/hash.hpp"
#include "files/json.hpp"

#include <fmt/format.h>

namespace fovea::train {
namespace {

constexpr const char* file_name = "checkpoint.bin";
constexpr int checkpoint_format = 1;

} // namespace

void write_checkpoint(Run run, const Trainer& trainer, const Position& position) {
    trainer.checkpoint([&](const std::string& /*name*/, std::string_view state) {
        const Value header = Value::table({{"format", checkpoint_format},
                                           {"epoch", position.epoch},
                                           {"seen", position.seen},
                                           {"sums", position.sums},
                                           {"sha256", files::sha256(state)}});
        run.write(file_name, (files::write_json(header) + '\n').append(state));
    });
}

Position read_checkpoint(Run run, const Trainer& trainer) {
    const std::filesystem::path file = run.directory() / file_name;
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
            fmt::format("cannot resume from {}: {}\ndelete it to train from the start", file.string(), error.what()));
    }
}

void remove_checkpoint(Run run) {
    std::filesystem::remove(run.directory() / file_name);
}

} // namespace fovea::train
