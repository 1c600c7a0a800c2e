// Runs named checks in a child process, so that a crash or a hang is a finding like any other.
#pragma once

#include <fovea/value.hpp>

#include <fmt/base.h>

#include <functional>

namespace fovea::kernel::contract {

/// The plugin broke its contract. It is no Error, which is what a plugin may rightly report.
class ContractViolation : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The check does not apply to this plugin.
class Skip : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

[[noreturn]] void violate(fmt::string_view pattern, fmt::format_args arguments);

template <class... Arguments>
void expect(bool holds, fmt::format_string<const Arguments&...> otherwise, const Arguments&... arguments) {
    if (!holds) violate(otherwise.get(), fmt::make_format_args(arguments...));
}

/// The child's side. `about` says what a plugin that passes does.
class Checks {
public:
    using Body = std::function<void()>;

    explicit Checks(int pipe) : pipe_(pipe) {}

    /// Tells the parent which plugin this is.
    void introduce(const std::string& kind, const std::string& name) const;
    void check(const char* name, const char* about, const Body& body) const;
    /// A check that the later ones rest on: if it fails, the child ends. An InputError from it is no finding, but
    /// means that the plugin needs other options.
    void need(const char* name, const char* about, const Body& body) const;
    /// Ends the child, without running the plugins' static destructors.
    [[noreturn]] void end(bool complete) const;

private:
    bool attempt(const char* name, const char* about, const Body& body, bool needed) const;
    void send(const Value& message) const;

    int pipe_;
};

struct Finding {
    std::string name;
    std::string about;
    std::string outcome; ///< passed, skipped, failed, crashed or hung
    std::string detail = {};

    bool is_fault() const { return outcome != "passed" && outcome != "skipped"; }
};

struct Findings {
    std::string kind; ///< empty if the library did not load
    std::string name;
    std::vector<Finding> checks;
    bool complete = false; ///< false if a fault kept the later checks from running
};

/// Runs `body` in a child, and gives each check `seconds`. `show` sees each finding as it comes. Throws an InputError
/// if the plugin needs other options. This process must have no other threads.
Findings run_apart(const std::function<void(const Checks&)>& body, double seconds,
                   const std::function<void(const Finding&)>& show);

} // namespace fovea::kernel::contract
