#include "formats/json/members.h"

#include <algorithm>
#include <cstring>

namespace millrace::json {
namespace {

bool NeedsNoEscape(char c) { return static_cast<unsigned char>(c) >= ' ' && c != '"' && c != '\\'; }

size_t HashOfEnds(std::string_view name) {
  constexpr uint64_t kMixer = 0x9E3779B97F4A7C15U;
  const char* data = name.data();
  const size_t size = name.size();
  uint64_t bits = 0;
  if (size >= 8) {
    bits = Load<uint64_t>(data) * kMixer + Load<uint64_t>(data + size - 8);
  } else if (size >= 4) {
    bits = uint64_t{Load<uint32_t>(data)} << 32 | Load<uint32_t>(data + size - 4);
  } else {
    for (const char c : name) bits = bits << 8 | static_cast<uint8_t>(c);
  }
  return ((bits ^ bits >> 32) + size) * kMixer >> 40;
}

}  // namespace

bool HasRepeatedName(std::span<std::string_view> names) {
  constexpr size_t kFew = 16;
  if (names.size() > kFew) {
    std::ranges::sort(names);
    return std::ranges::adjacent_find(names) != names.end();
  }
  for (auto name = names.begin(); name != names.end(); ++name) {
    if (std::find(names.begin(), name, *name) != name) return true;
  }
  return false;
}

Members::Label Members::LabelOf(std::string_view name) {
  Label label;
  const std::string text = '"' + std::string(name) + "\":";
  if (text.size() > sizeof(label.words) || !std::ranges::all_of(name, NeedsNoEscape)) return label;
  label.size = text.size();
  label.words = {};
  std::memcpy(label.words.data(), text.data(), label.size);
  std::memset(label.masks.data(), 0xFF, label.size);
  return label;
}

size_t Members::Add(std::string_view name) {
  if (const auto position = Find(name)) return *position;
  names_.emplace_back(name);
  labels_.insert(labels_.end() - 1, LabelOf(name));
  size_t unlisted = size() - 1;
  if (4 * size() > slots_.size()) {
    slots_.assign(2 * slots_.size(), 0);
    unlisted = 0;
  }
  for (size_t i = unlisted; i < size(); ++i) slots_[SlotOf(names_[i])] = i + 1;
  return size() - 1;
}

size_t Members::SlotOf(std::string_view name) const {
  const size_t mask = slots_.size() - 1;
  size_t slot = HashOfEnds(name) & mask;
  while (slots_[slot] != 0 && names_[slots_[slot] - 1] != name) slot = (slot + 1) & mask;
  return slot;
}

std::optional<size_t> Members::Find(std::string_view name) const {
  const size_t entry = slots_[SlotOf(name)];
  return entry == 0 ? std::nullopt : std::optional(entry - 1);
}

const char* Members::Locate(const char* at, Scanner& scanner, std::span<const char*> values) {
  std::ranges::fill(values, nullptr);
  return Scan(at, scanner, [&](size_t position, const char* value) {
    values[position] = value;
    return scanner.SkipValue(value, 0);
  });
}

}  // namespace millrace::json
