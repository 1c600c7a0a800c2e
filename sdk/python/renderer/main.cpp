// fovea-render FILE [PLUGIN_DIR...] makes pictures for the Python process that started it; the other end is
// sdk/python/fovea/_renderer.py. FILE is the descriptor of their shared memory.
//
// Each request is a line of JSON on standard input. The first sets up, and its reply is the pictures' size. A reply is
// a message of the level "reply" among the console's. An error ends the program, as does the end of its input.
#include "augmentation.hpp"
#include "failures.hpp"
#include "io/json.hpp"
#include "kernel/core/host/services.hpp"
#include "kernel/tools/cli/commands.hpp"
#include "kernel/tools/console.hpp"
#include "kernel/tools/installation.hpp"
#include "kernel/tools/process.hpp"

#include <iostream>

namespace fovea::renderer {
namespace {

/// Null at the end of the input.
Value next_request() {
    std::string line;
    return std::getline(std::cin, line) ? files::parse_json(line, "Python's request") : Value();
}

void reply(const Value& value) {
    std::cerr << files::write_json(Value::table({{"level", "reply"}, {"value", value}})) + '\n';
}

template <class Service> void serve(Host host, const Value& setup, SharedMemory& memory) {
    Service service(host, setup);
    reply(Value::list({service.size().height, service.size().width}));
    for (Value request = next_request(); !request.is_null(); request = next_request())
        reply(service.answer(request, memory));
}

void run(const std::vector<std::string>& words, kernel::Console& console) {
    if (words.empty()) throw InputError("this program serves Fovea's Python package, which starts it");
    kernel::tune_process();
    kernel::point_libraries_to_their_data();
    const kernel::Catalogue catalogue(kernel::search_path({words.begin() + 1, words.end()}));
    // One thread, since a DataLoader's workers are what runs side by side.
    const kernel::Services services(catalogue, console, 1);
    SharedMemory memory(std::stoi(words.front()));
    const Value setup = next_request();
    if (setup.has("run")) serve<Failures>(services.host(), setup, memory);
    else serve<Augmentation>(services.host(), setup, memory);
}

} // namespace
} // namespace fovea::renderer

int main(int argc, char** argv) {
    namespace exit_status = fovea::kernel::exit_status;
    fovea::kernel::Console console(std::cerr, false, true);
    console.use_json();
    try {
        fovea::renderer::run({argv + 1, argv + argc}, console);
        return exit_status::done;
    } catch (const fovea::InputError& error) {
        console.error(error.what());
        return exit_status::bad_input;
    } catch (const std::exception& error) {
        console.error(error.what());
        return exit_status::failed;
    }
}
