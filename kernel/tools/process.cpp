#include "kernel/tools/process.hpp"

#include <fovea/error.hpp>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <initializer_list>
#include <malloc.h>
#include <sched.h>
#include <sys/prctl.h>
#include <unistd.h>

namespace fovea::kernel {
namespace {

std::atomic<std::time_t> interrupted_at = 0;
/// No callback is ever registered with it, so a request is one atomic write, which a signal handler may make.
std::stop_source interruption;

void on_interrupt(int /*signal*/) {
    // `timeout` and batch schedulers signal both a process and its group, so a prompt echo is no second request.
    const std::time_t now = std::time(nullptr);
    std::time_t first = 0;
    if (interrupted_at.compare_exchange_strong(first, now)) interruption.request_stop();
    else if (now - first > 1) std::_Exit(130);
}

} // namespace

int available_threads() {
    cpu_set_t allowed;
    return ::sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

void tune_process() {
    // OpenMP's threads would otherwise spin after each operation, on the cores that the host's threads need next.
    ::setenv("KMP_BLOCKTIME", "0", 0);
    // A network frees and takes back the same large blocks on every batch. Keeping them saves the page faults.
    ::mallopt(M_MMAP_THRESHOLD, 256 << 20);
    ::mallopt(M_TRIM_THRESHOLD, 512 << 20);
    // A file that outgrows its limit should fail like a full disk, with a message.
    std::signal(SIGXFSZ, SIG_IGN);
}

bool attach_to_parent() {
    const char* variable = std::getenv("FOVEA_PARENT");
    if (variable == nullptr) return false;
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (std::to_string(::getppid()) != variable) throw InputError("the process that FOVEA_PARENT names has ended");
    ::unsetenv("FOVEA_PARENT"); // a job that this process submits has another parent
    return true;
}

std::stop_token catch_interrupts() {
    struct sigaction action = {};
    action.sa_handler = on_interrupt;
    action.sa_flags = SA_RESTART;
    for (const int signal : {SIGINT, SIGTERM}) ::sigaction(signal, &action, nullptr);
    return interruption.get_token();
}

bool interrupted() {
    return interrupted_at != 0;
}

} // namespace fovea::kernel
