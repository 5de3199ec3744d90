// A path as SqlJsonUtils and Jayway's JsonPath 2.9 read it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace millrace::json {

struct Step {
  enum class Kind : uint8_t {
    kNames,     // .a and ['a', 'b']
    kIndexes,   // [0, -1]
    kSlice,     // [1:3]
    kWildcard,  // * and [*]
    kScan,      // .. which is never last, nor followed by another
    kLength,    // length() and size(), which are always last
  };

  // Whether, as the last step, it hands on an object's members one by one.
  bool picks_members() const { return kind == Kind::kWildcard || names.size() == 1; }

  Kind kind;
  std::vector<std::string> names = {};
  std::vector<int32_t> indexes = {};
  std::optional<int32_t> from = {};
  std::optional<int32_t> to = {};
};

struct Path {
  // kUnsupported is for filters, other functions than length(), some junk that Jayway skips, and
  // a final `..*.name` or `..*.*`, whose result depends on what the JVM has read before.
  enum class Status : uint8_t { kValid, kInvalid, kUnsupported };

  // The text may begin with a mode.
  static Path Parse(std::string_view specification);

  Status status = Status::kValid;
  bool lax = false;
  std::vector<Step> steps;
};

}  // namespace millrace::json
