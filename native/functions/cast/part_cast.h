// The cast of one part of nested values: a field, the elements, the keys or the values.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "core/array_elements.h"
#include "core/datum.h"
#include "functions/cast/rules.h"

namespace millrace {

// What the casts of its parts mean for a whole value. The greatest counts.
enum class Verdict : uint8_t { kCast, kNull, kDeferred };

class PartCast {
 public:
  // One for each child of `site.to`; a multiset's counts come second.
  static std::optional<std::vector<PartCast>> BindAll(const CastSite& site);

  const Type& to() const { return to_; }

  // `verdicts` has one for each row.
  Vector CastField(const Vector& field, Selection rows, Verdict* verdicts,
                   const KernelCall& call) const;
  // Gives the elements of all rows' arrays, one after the other. `array_of` finds the array in a
  // value of the call's operand.
  const Datum* CastElements(const char* (*array_of)(const char*), Selection rows, Verdict* verdicts,
                            const KernelCall& call) const;

  using Parts = std::span<const PartCast>;
  // Makes a binding of `body`, whose own traits are `traits`.
  static Binding Compose(std::vector<PartCast> parts, std::function<void(KernelCall&, Parts)> body,
                         KernelTraits traits);

 private:
  PartCast(const Type& from, const Type& to, Binding cast, bool is_element);

  void CastChunk(std::span<const ArrayElement> elements, const uint32_t* owners, Verdict* verdicts,
                 Datum* results, const KernelCall& call) const;

  Type from_;
  Type to_;
  Binding cast_;
  bool null_is_failure_;  // As opposed to a decimal's overflow, which stays within the value.
  bool defers_nulls_;     // Flink reads a NULL as it comes, if the target is NOT NULL.
};

// Returns whether the row still needs its value. Requires: rows come in ascending order.
inline bool Settle(KernelCall& call, uint32_t row, Verdict verdict) {
  if (verdict == Verdict::kNull) call.SetNull(row);
  if (verdict == Verdict::kDeferred) call.Defer(row);
  return verdict == Verdict::kCast;
}

inline const char* WholeArray(const char* array) { return array; }
inline const char* KeyArray(const char* map) { return MapKeys(map); }
inline const char* ValueArray(const char* map) { return MapValues(map); }

// A copy of `rows` that nobody shares. A deferred row is left unwritten.
Column ApplyVerdicts(const Type& type, const Vector& values, Selection rows,
                     const Verdict* verdicts, Arena& arena);

}  // namespace millrace
