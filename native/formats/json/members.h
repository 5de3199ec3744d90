// Finds the members of an object that have known names, fastest if they come in the known order.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/unaligned.h"
#include "formats/json/scanner.h"

namespace millrace::json {

// Reorders them.
bool HasRepeatedName(std::span<std::string_view> names);

class Members {
 public:
  // The position of the name, which is added if it is new.
  size_t Add(std::string_view name);
  std::optional<size_t> Find(std::string_view name) const;
  size_t size() const { return names_.size(); }

  // Scans the object at `at`, by the conventions of scanner.h. `scan_value` takes the position of a
  // known name and that of its value. Other members are validated. Refuses a known name that
  // repeats, since Flink's decoders differ on it.
  template <typename ScanValue>
  [[gnu::always_inline]] const char* Scan(const char* at, Scanner& scanner, ScanValue scan_value) {
    const uint64_t object = ++object_count_;
    Label* const labels = labels_.data();
    size_t next = 0;
    return scanner.ScanItems<'{', '}'>(at, [&](const char* member) -> const char* {
      const char* value = labels[next].Skip(member);
      if (value == nullptr) {
        std::string_view name;
        value = scanner.ScanName(member, name);
        if (value == nullptr) return nullptr;
        const std::optional<size_t> position = Find(name);
        if (!position) return scanner.SkipValue(scanner.SkipSpace(value), 0);
        next = *position;
      }
      if (std::exchange(labels[next].last_object, object) == object) return nullptr;
      return scan_value(next++, scanner.SkipSpace(value));
    });
  }

  // Only validates. `values` gets the position of each known name's value, or nullptr.
  const char* Locate(const char* at, Scanner& scanner, std::span<const char*> values);

 private:
  // The text `"name":`, which is recognised without being scanned. The default matches nothing.
  struct Label {
    const char* Skip(const char* at) const {
      const auto differs = [&](size_t i) {
        return (Load<uint64_t>(at + 8 * i) & masks[i]) ^ words[i];
      };
      if ((differs(0) | differs(1)) != 0) return nullptr;
      return size <= 16 || (differs(2) | differs(3)) == 0 ? at + size : nullptr;
    }

    std::array<uint64_t, 4> words{1};
    std::array<uint64_t, 4> masks{};
    size_t size = 0;
    uint64_t last_object = 0;  // That had this member.
  };

  static Label LabelOf(std::string_view name);
  // That which holds the name, or the empty one that would.
  size_t SlotOf(std::string_view name) const;

  std::vector<std::string> names_;
  std::vector<Label> labels_{1};                            // One more than there are names.
  std::vector<uint32_t> slots_ = std::vector<uint32_t>(4);  // A position plus 1, or 0.
  uint64_t object_count_ = 0;
};

}  // namespace millrace::json
