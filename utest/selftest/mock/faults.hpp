// How the mock driver goes wrong. A fault is named in MOCK_FAULT, for the whole process, or in a
// program's build options, for its launches. With "only_in_2", the first build of the mock is
// sound.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace mock {

bool has_fault(const std::string& name, const std::string& options = "");

/// Faults that are the same whatever call they strike: a crash, a hang, an exit or much output.
void misbehave(const std::string& prefix, const std::string& options = "");

/// True once a launch has lost the device, in any process that shares the current folder.
bool is_lost();

/// Every kernel adds 1 to each element. Returns the launch's status.
int run_kernel(std::span<const std::uint32_t> in, std::span<std::uint32_t> out,
               const std::string& options);

/// Text with all that could break a terminal, a document or a shell.
std::string hostile_text();

}  // namespace mock
