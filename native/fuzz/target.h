// What each libFuzzer target defines, and what they share. The entry points are in target.cc.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace millrace {

// The set-ups are the paths that the file of --setups=FILE lists.
void PrepareTarget(const std::vector<std::filesystem::path>& setups);
void RunInput(std::string_view input);

// Ends the run with a finding unless it `holds`.
void Require(bool holds, const char* fault);
// False if `parse` throws a `Refusal`. Any other exception is a finding.
template <typename Refusal, typename Parse>
bool Accepts(Parse parse) {
  try {
    parse();
    return true;
  } catch (const Refusal&) {
    return false;
  }
}

// Empty if there is none.
std::string ReadFile(const std::filesystem::path& path);
// Adds to the inputs from which libFuzzer starts, if --seeds=FOLDER is given.
void AddSeed(std::string_view input);

}  // namespace millrace
