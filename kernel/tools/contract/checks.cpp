#include "kernel/tools/contract/checks.hpp"

#include "kernel/core/io/json.hpp"
#include "kernel/tools/process.hpp"

#include <fmt/format.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <iostream>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace fovea::kernel::contract {
namespace {

/// A forked process that sends lines of JSON. It does not outlive the object.
class Child {
public:
    explicit Child(const std::function<void(const Checks&)>& body) {
        std::array<int, 2> ends{};
        std::cout.flush();
        if (::pipe2(ends.data(), O_CLOEXEC) == 0) id_ = ::fork();
        if (id_ < 0) throw Error(fmt::format("cannot start a process for the checks: {}", std::strerror(errno)));
        ::close(ends[id_ == 0 ? 0 : 1]);
        if (id_ == 0) live(body, Checks(ends[1]));
        pipe_ = ends[0];
    }
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    ~Child() {
        if (id_ > 0) stop();
        ::close(pipe_);
    }

    /// Null if the child has gone, or is silent for too long.
    Value receive(double seconds) {
        const auto started = std::chrono::steady_clock::now();
        while (unread_.find('\n') == std::string::npos) {
            if (interrupted()) throw Cancelled();
            hung_ = std::chrono::steady_clock::now() - started > std::chrono::duration<double>(seconds);
            if (hung_) return {};
            pollfd waiting{pipe_, POLLIN, 0};
            if (::poll(&waiting, 1, 50) <= 0) continue;
            std::array<char, 4096> bytes{};
            const ssize_t count = ::read(pipe_, bytes.data(), bytes.size());
            if (count <= 0) return {};
            unread_.append(bytes.data(), count);
        }
        const std::string line = unread_.substr(0, unread_.find('\n'));
        unread_.erase(0, line.size() + 1);
        return parse_json(line, "a message from the checks");
    }

    bool hung() const { return hung_; }

    /// Returns how it ended.
    std::string stop() {
        int status = 0;
        ::kill(id_, SIGKILL);
        ::waitpid(std::exchange(id_, -1), &status, 0);
        if (WIFSIGNALED(status)) return fmt::format("it crashed: {}", ::strsignal(WTERMSIG(status)));
        return fmt::format("it ended the process, with status {}", WEXITSTATUS(status));
    }

private:
    /// No exception may unwind into the parent's code.
    [[noreturn]] static void live(const std::function<void(const Checks&)>& body, const Checks& checks) {
        ::prctl(PR_SET_PDEATHSIG, SIGKILL);
        try {
            body(checks);
            checks.end(true);
        } catch (...) {
            std::terminate();
        }
    }

    pid_t id_ = -1;
    int pipe_ = -1;
    std::string unread_;
    bool hung_ = false;
};

} // namespace

void violate(fmt::string_view pattern, fmt::format_args arguments) {
    throw ContractViolation(fmt::vformat(pattern, arguments));
}

void Checks::send(const Value& message) const {
    if (::dprintf(pipe_, "%s\n", write_json(message).c_str()) < 0) std::_Exit(1);
}

void Checks::introduce(const std::string& kind, const std::string& name) const {
    send(Value::table({{"kind", kind}, {"name", name}}));
}

bool Checks::attempt(const char* name, const char* about, const Body& body, bool needed) const {
    send(Value::table({{"check", name}, {"about", about}}));
    const auto conclude = [&](std::string_view outcome, const char* detail) {
        send(Value::table({{"outcome", outcome}, {"detail", detail}}));
        return outcome != "failed";
    };
    try {
        body();
        return conclude("passed", "");
    } catch (const Skip& reason) {
        return conclude("skipped", reason.what());
    } catch (const InputError& error) {
        if (!needed) return conclude("failed", error.what());
        send(Value::table({{"refusal", error.what()}}));
        return false;
    } catch (const std::exception& error) {
        return conclude("failed", error.what());
    } catch (...) {
        return conclude("failed", "an exception left the plugin");
    }
}

void Checks::check(const char* name, const char* about, const Body& body) const {
    attempt(name, about, body, false);
}

void Checks::need(const char* name, const char* about, const Body& body) const {
    if (!attempt(name, about, body, true)) end(false);
}

void Checks::end(bool complete) const {
    send(Value::table({{"complete", complete}}));
    std::_Exit(0);
}

Findings run_apart(const std::function<void(const Checks&)>& body, double seconds,
                   const std::function<void(const Finding&)>& show) {
    // Between two checks, the only code of the plugin's that runs is that which ends an instance.
    const Finding between{"destroy", "an instance that was used can be destroyed", ""};
    Findings findings;
    Finding current = between;
    const auto conclude = [&](const std::string& outcome, const std::string& detail) {
        current.outcome = outcome;
        current.detail = detail;
        show(findings.checks.emplace_back(std::exchange(current, between)));
    };

    Child child(body);
    for (Value message; !(message = child.receive(seconds)).is_null();) {
        if (message.has("refusal")) throw InputError(message["refusal"].text());
        if (message.has("check")) current = {message["check"].text(), message["about"].text(), ""};
        if (message.has("outcome")) conclude(message["outcome"].text(), message["detail"].text());
        findings.kind = message["kind"].value_or(findings.kind);
        findings.name = message["name"].value_or(findings.name);
        findings.complete = message["complete"].value_or(false);
        if (message.has("complete")) return findings;
    }
    if (interrupted()) throw Cancelled();
    if (child.hung())
        conclude("hung", fmt::format("no answer in {:g} s; if it is only slow, raise FOVEA_CHECK_SECONDS", seconds));
    else conclude("crashed", child.stop());
    return findings;
}

} // namespace fovea::kernel::contract
