#include "functions/pattern/unicode_facts.h"

#include <string>

#include "core/unaligned.h"

namespace millrace {
namespace {

template <typename Record>
std::vector<Record> ReadRecords(std::string_view bytes) {
  std::vector<Record> records(bytes.size() / sizeof(Record));
  CopyBytes(records.data(), bytes.data(), records.size() * sizeof(Record));
  return records;
}

}  // namespace

std::optional<CharSet> AskCharacters(Host& host, std::string_view pattern) {
  host.CheckCancelled();
  const std::string answer = host.AskJvm("pattern/characters", pattern);
  if (answer == "?") return std::nullopt;
  CharSet characters;
  for (const auto [first, last] : ReadRecords<CharSet::Range>(answer)) characters.Add(first, last);
  return characters;
}

std::vector<CaseMapping> AskCaseMappings(Host& host) {
  return ReadRecords<CaseMapping>(host.AskJvm("pattern/cases", ""));
}

}  // namespace millrace
