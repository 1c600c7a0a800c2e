// Calls a plugin through the bare ABI. The SDK's classes would mend or hide some of the faults that are looked for.
#pragma once

#include "kernel/tools/contract/checks.hpp"

#include <fovea/host.hpp>

namespace fovea::kernel::contract {

/// Returns the list of values that the function `name` replied. A failure that it reports throws the Error for its
/// status; an exception, an unknown status or a missing message is a ContractViolation.
Value replies_of(const char* name, const std::function<fovea_status(const fovea_reply*)>& call);

/// Returns the last value replied.
template <class Function, class... Arguments> Value ask(const char* name, Function function, Arguments... arguments) {
    const Value replies = replies_of(name, [&](const fovea_reply* reply) { return function(arguments..., reply); });
    return replies.size() == 0 ? Value() : replies.items().back();
}

/// False if `body` throws an InputError: the plugin refused, which it may.
bool accepted(const Checks::Body& body);

/// `body` must throw the Error that a plugin reported.
void expect_failure(const Checks::Body& body, const char* otherwise);

/// Stands in for `write` of a run or a sink.
fovea_status write_to_full_disk(void* context, const char* name, const void* bytes, std::size_t count,
                                const fovea_reply* reply);

/// An instance of the plugin under test. Copies share it.
class TestedPlugin : public Instance {
public:
    using Instance::find;
    using Instance::Instance;
    using Instance::self;
};

/// The tables of functions that the instance offers must be whole, and that of its kind among them.
void expect_whole_tables(const TestedPlugin& subject);

} // namespace fovea::kernel::contract
