#include "interpreter.hpp"

#include <fmt/format.h>

#include <array>
#include <cstdlib>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>

namespace fovea::timm {
namespace {

constexpr const char* variable = "FOVEA_PYTHON";
/// Python would import from the working directory, which may be a folder that came with the weights.
constexpr const char* program =
    "import sys; sys.path = [each for each in sys.path if each]; from fovea._timm_server import serve; serve(0, 3)";

/// Starts `python` with the socket and the file as the descriptors that `program` names.
pid_t spawn(const char* python, int socket, int file) {
    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_adddup2(&actions, socket, 0);
    ::posix_spawn_file_actions_adddup2(&actions, file, 3);
    ::posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO); // which is for results alone
    // In a group of its own, it still answers while a run finishes its batch after Ctrl-C.
    posix_spawnattr_t attributes;
    ::posix_spawnattr_init(&attributes);
    ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

    const std::array<const char*, 4> words{python, "-c", program, nullptr};
    pid_t child = 0;
    const int fault = ::posix_spawnp(&child, python, &actions, &attributes, const_cast<char**>(words.data()), environ);
    ::posix_spawnattr_destroy(&attributes);
    ::posix_spawn_file_actions_destroy(&actions);
    if (fault != 0)
        throw InputError(fmt::format("cannot start {}: {}\nset {} to a Python that has Fovea, PyTorch and timm", python,
                                     std::generic_category().message(fault), variable));
    return child;
}

class Child {
public:
    explicit Child(const char* python) {
        std::array<int, 2> ends{};
        if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
            throw std::system_error(errno, std::generic_category(), "cannot open a socket for Python");
        const int file = ::memfd_create("fovea", MFD_CLOEXEC);
        if (file < 0) throw std::system_error(errno, std::generic_category(), "cannot share memory with Python");
        socket_ = ends[0];
        id_ = spawn(python, ends[1], file);
        ::close(ends[1]);
        channel_.emplace(socket_, file,
                         fmt::format("{}, which ran the network, has ended\n"
                                     "if it has not said why above, it may have run out of memory",
                                     python));
    }
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    ~Child() {
        ::close(socket_);
        ::waitpid(id_, nullptr, 0);
    }

    python::Channel& channel() { return channel_.value(); }

private:
    int socket_ = -1;
    pid_t id_ = 0;
    std::optional<python::Channel> channel_;
};

} // namespace

bool has_interpreter() {
    return std::getenv(variable) != nullptr;
}

python::Channel& interpreter() {
    if (!has_interpreter())
        throw InputError(fmt::format("it runs the network in Python, and none is named\nuse the command of the Python "
                                     "package, or set {} to a Python that has Fovea, PyTorch and timm",
                                     variable));
    static Child child(std::getenv(variable));
    return child.channel();
}

} // namespace fovea::timm
