#include "fuzz/target.h"

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <span>

namespace millrace {
namespace {

std::string& SeedFolder() {
  static std::string folder;
  return folder;
}

std::string FlagValue(std::span<char*> arguments, std::string_view flag) {
  for (const std::string_view argument : arguments) {
    if (argument.starts_with(flag)) return std::string(argument.substr(flag.size()));
  }
  return "";
}

void Initialize(std::span<char*> arguments) {
  SeedFolder() = FlagValue(arguments, "--seeds=");
  std::vector<std::filesystem::path> setups;
  std::ifstream list(FlagValue(arguments, "--setups="));
  for (std::string line; std::getline(list, line);) setups.emplace_back(line);
  PrepareTarget(setups);
}

}  // namespace

void Require(bool holds, const char* fault) {
  if (holds) return;
  std::fprintf(stderr, "Fault: %s\n", fault);
  std::abort();
}

std::string ReadFile(const std::filesystem::path& path) {
  std::ifstream file(path);
  return {std::istreambuf_iterator<char>(file), {}};
}

void AddSeed(std::string_view input) {
  static int count = 0;
  if (SeedFolder().empty()) return;
  std::ofstream(SeedFolder() + "/seed-" + std::to_string(count++)) << input;
}

}  // namespace millrace

extern "C" [[gnu::visibility("default")]] int LLVMFuzzerInitialize(int* count, char*** arguments) {
  millrace::Initialize({*arguments, static_cast<size_t>(*count)});
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  millrace::RunInput({reinterpret_cast<const char*>(data), size});
  return 0;
}
