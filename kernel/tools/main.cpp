#include "kernel/tools/cli/command_line.hpp"

int main(int argc, char** argv) {
    return fovea::kernel::run_command_line({argv + 1, argv + argc});
}
