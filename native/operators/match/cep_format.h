// The parts of a MATCH_RECOGNIZE's state, which is stored as the serializers of flink-cep write it.
// An import does not look into those bytes, so reading checks them.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/arena.h"
#include "operators/match/pattern.h"

namespace millrace {

// A row that some match has taken: its time, and how many of that time were taken before.
struct EventId {
  auto operator<=>(const EventId&) const = default;  // NOLINT(modernize-use-nullptr)

  int64_t time;
  int32_t turn;
};

// Such a row in the role of one variable.
struct NodeId {
  bool operator==(const NodeId&) const = default;

  EventId event;
  int variable;
};

// Tells apart the matches that share nodes: a digit for the start, and one for each row since.
// Flink counterpart: DeweyNumber.
class Lineage {
 public:
  static constexpr size_t kDigitSize = 4;

  // Borrows big-endian digits. Requires: there is at least one.
  explicit Lineage(std::string_view digits) : digits_(digits) {}
  static Lineage Initial() { return Lineage({"\0\0\0\1", kDigitSize}); }

  std::string_view digits() const { return digits_; }

  // With `amount` added to the last digit, and then a digit of 0.
  Lineage Branch(uint32_t amount, Arena& arena) const;
  Lineage WithoutLastDigit() const {
    return Lineage(digits_.substr(0, digits_.size() - kDigitSize));
  }

  bool DescendsFrom(Lineage other) const {
    const size_t size = other.digits_.size();
    if (size == digits_.size()) return FollowsSibling(other);
    // Most others are those of another start.
    return size < digits_.size() &&
           Load<uint32_t>(digits_.data()) == Load<uint32_t>(other.digits_.data()) &&
           digits_.starts_with(other.digits_);
  }

 private:
  bool FollowsSibling(Lineage other) const;

  std::string_view digits_;
};

class CepWriter {
 public:
  explicit CepWriter(const Pattern& pattern) : pattern_(pattern) {}

  CepWriter& Restart() {
    bytes_.clear();
    return *this;
  }
  CepWriter& Flag(bool value) { return Word(static_cast<uint8_t>(value)); }
  CepWriter& Int(size_t value) { return Word(__builtin_bswap32(static_cast<uint32_t>(value))); }
  CepWriter& Long(int64_t value) { return Word(__builtin_bswap64(value)); }
  CepWriter& State(uint32_t state) { return Raw(pattern_.state_names[state]); }
  CepWriter& Event(EventId id) { return Int(id.turn).Long(id.time); }
  // `id` may be nullptr.
  CepWriter& Node(const NodeId* id) {
    Flag(id != nullptr);
    return id == nullptr ? *this : Event(id->event).Raw(pattern_.variable_names[id->variable]);
  }
  CepWriter& Digits(Lineage lineage) {
    return Int(lineage.digits().size() / Lineage::kDigitSize).Raw(lineage.digits());
  }

  std::string_view bytes() const { return bytes_; }

 private:
  CepWriter& Raw(std::string_view bytes) {
    bytes_ += bytes;
    return *this;
  }
  template <typename T>
  CepWriter& Word(T word) {
    return Raw({reinterpret_cast<const char*>(&word), sizeof(word)});
  }

  const Pattern& pattern_;
  std::string bytes_;
};

class CepReader {
 public:
  CepReader(std::string_view bytes, const Pattern& pattern) : rest_(bytes), pattern_(pattern) {}

  bool Flag() { return *Take(1) != 0; }
  int32_t Int() { return static_cast<int32_t>(__builtin_bswap32(Load<uint32_t>(Take(4)))); }
  int64_t Long() { return static_cast<int64_t>(__builtin_bswap64(Load<uint64_t>(Take(8)))); }
  // Of things that follow.
  size_t Count();
  uint32_t State() { return Name(pattern_.state_names); }
  EventId Event();
  std::optional<NodeId> Node();
  // It points into the bytes.
  Lineage Digits();

 private:
  const char* Take(size_t size);
  uint32_t Name(std::span<const std::string> names);

  std::string_view rest_;
  const Pattern& pattern_;
};

[[noreturn]] void FailOnDamagedMatches();

}  // namespace millrace
