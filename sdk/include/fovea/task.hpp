// A task plugin has, besides what plugin.hpp asks for (see abi/task.h for each contract):
//
//   std::vector<std::string> prepare();
//   void run(fovea::Run run);
//   fovea::Summary summarise(fovea::Run run) const;
//   std::vector<std::string> inspect();     optional
#pragma once

#include <fovea/blocks.hpp>
#include <fovea/plugin.hpp>
#include <fovea/run.hpp>

namespace fovea {

struct Summary {
    std::string title;
    /// The body of summary.json. A `[[require]]` looks at each entry of `results` if there is such a list, else
    /// at the top level. result_keys.hpp has the keys by which it selects.
    Value figures = Value::table();
    std::vector<Value> blocks = {};
    blocks::Table table = {}; ///< for the terminal
    /// Gates that follow from the task's own keys, each a table like a `[[require]]`.
    std::vector<Value> require = {};

    Value to_value() const {
        return Value::table(
            {{"title", title}, {"figures", figures}, {"blocks", blocks}, {"table", table}, {"require", require}});
    }
};

/// A task, as the host sees it.
class Task : public Instance {
public:
    Task(Host host, const Value& table)
        : Instance(host, "task", table), functions_(need<fovea_task>(FOVEA_TASK_ID, "task")) {}

    std::vector<std::string> prepare() const { return call(functions_->prepare).as<std::vector<std::string>>(); }
    std::vector<std::string> inspect() const {
        if (functions_->inspect == nullptr) return {};
        return call(functions_->inspect).as<std::vector<std::string>>();
    }
    void run(Run run) const { call(functions_->run, run.get()); }
    Value summarise(Run run) const { return call(functions_->summarise, run.get()); }

private:
    const fovea_task* functions_;
};

namespace detail {

template <class Plugin> struct TaskExport {
    static fovea_status prepare(void* self, const fovea_reply* reply) {
        return guard(reply, [&] { send(reply, self_as<Plugin>(self).prepare()); });
    }

    static fovea_status run(void* self, const fovea_run* run, const fovea_reply* reply) {
        return guard(reply, [&] { self_as<Plugin>(self).run(Run(run)); });
    }

    static fovea_status summarise(void* self, const fovea_run* run, const fovea_reply* reply) {
        return guard(reply, [&] { send(reply, self_as<const Plugin>(self).summarise(Run(run))); });
    }

    static fovea_status inspect([[maybe_unused]] void* self, const fovea_reply* reply) {
        return guard(reply, [&] {
            if constexpr (requires { &Plugin::inspect; }) send(reply, self_as<Plugin>(self).inspect());
        });
    }

    static const void* functions(void* /*self*/, const char* id) {
        static constexpr fovea_task table{sizeof(fovea_task), prepare, run, summarise, inspect};
        return std::string_view(id) == FOVEA_TASK_ID ? &table : nullptr;
    }
};

} // namespace detail
} // namespace fovea

#define FOVEA_TASK(Class, name) FOVEA_PLUGIN(Class, ::fovea::detail::TaskExport<Class>::functions, "task", name)
