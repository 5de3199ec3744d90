// Canal's options database.include and table.include. They are Java patterns, so Flink's decoder
// gets the first message with each name, and CanalFilterTutor.java tells whether that name passes.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/json.h"
#include "formats/json/members.h"
#include "formats/json/scanner.h"

namespace millrace::cdc {

class NameFilter {
 public:
  enum class Verdict : uint8_t { kPass, kDrop, kUnsure };

  // `members` lists those of a message that are filtered by.
  explicit NameFilter(const Json& members);

  // Of the object at `at`. One that is dropped need only be valid JSON.
  Verdict Judge(const char* at, json::Scanner& scanner);

  // Takes [{"member": "table", "name": "orders", "passes": true}, ...].
  void Learn(const Json& lesson);

 private:
  json::Members members_;
  std::vector<const char*> values_;
  std::vector<std::map<std::string, bool, std::less<>>> passes_;  // For each member, by name.
};

}  // namespace millrace::cdc
