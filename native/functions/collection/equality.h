// When Flink takes two values of one type for equal, at any depth.
// Flink counterparts: ScalarOperatorGens.generateEquals and EqualiserCodeGenerator.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "functions/collection/datums.h"
#include "functions/collection/forms.h"

namespace millrace::collection {

// What the comparisons of one run of a kernel share.
class Inquiry {
 public:
  explicit Inquiry(const KernelCall& call) : arena(call.arena), host_(call.host) {}

  // Notes that an answer depended on a form that is unknown.
  void Doubt() { in_doubt_ = true; }
  bool TakeDoubt() { return std::exchange(in_doubt_, false); }
  // For work that may grow faster than the operands.
  void Step() {
    if (++steps_ % (1U << 16) == 0) host_.CheckCancelled();
  }

  Arena& arena;

 private:
  Host& host_;
  uint32_t steps_ = 0;
  bool in_doubt_ = false;
};

class Equality {
 public:
  enum class Rule : uint8_t {
    kSql,
    // Their hash codes must be equal too, which those of the two zeros are not.
    kSqlInHashSet,
    // Object.equals: the two zeros differ, all NaNs are the same, and no two byte arrays are.
    kMapKeys,
    // Flink applies == to the boxes of primitives, so only those that Java caches are equal.
    kMapValues,
  };

  Equality(const Type& type, Rule rule, Form form, Inquiry& inquiry);
  Equality(Equality&& other) noexcept;
  ~Equality();

  ElementForm element_form() const { return element_form_; }
  Inquiry& inquiry() const { return inquiry_; }

  // Requires: neither is NULL.
  bool Equal(const Datum& left, const Datum& right) {
    if (kind_ == Kind::kBits) return left.bits[0] == right.bits[0] && left.bits[1] == right.bits[1];
    return kind_ == Kind::kBytes ? left.bytes() == right.bytes() : EqualOthers(left, right);
  }
  bool EqualOrBothNull(const Datum& left, const Datum& right) {
    return left.is_null || right.is_null ? left.is_null == right.is_null : Equal(left, right);
  }
  // The same for all values that may be equal.
  uint64_t Hash(const Datum& value) const;

  // The first element from `first` on that equals `needle`, or else the array's size. A NULL is
  // compared as the zeros of its slot. Requires: that is a value of the type, if there is a NULL.
  uint32_t FindSlot(ArrayView array, const Datum& needle, uint32_t first = 0);
  // The first element that is equal to `needle` or as NULL as it is, or else the array's size.
  uint32_t Find(ArrayView array, const Datum& needle);

 private:
  enum class Kind : uint8_t { kBits, kBytes, kReal, kCachedBox, kObject, kArray, kMap, kRow };
  class Entries;

  static Kind KindOf(const Type& type, Rule rule);
  double Real(const Datum& value) const;
  Datum Field(const Datum& row, size_t index) const;
  bool EqualOthers(const Datum& left, const Datum& right);
  bool EqualNested(const Datum& left, const Datum& right);
  bool EqualElements(ArrayView left, ArrayView right);
  bool EqualFields(const Datum& left, const Datum& right);
  bool EqualMaps(const char* left, const char* right);

  Kind kind_;
  Rule rule_;
  Form form_;
  ElementForm element_form_;
  Inquiry& inquiry_;
  std::vector<Equality> parts_;
  std::unique_ptr<Entries> left_;
  std::unique_ptr<Entries> right_;
};

// Values in the order of their arrival, which are searched one by one until there are many.
class DatumSet {
 public:
  explicit DatumSet(Equality& equality) : equality_(equality), members_(equality.inquiry().arena) {}

  const DatumList& members() const { return members_; }

  void Clear() {
    members_.Clear();
    buckets_ = {};
  }
  // Where a member is that equals `value`, or else the set's size. NULLs are equal.
  size_t Find(const Datum& value) {
    if (!buckets_.empty()) return FindHashed(value);
    size_t at = 0;
    while (at < members_.size() && !equality_.EqualOrBothNull(value, members_[at])) ++at;
    return at;
  }
  bool Contains(const Datum& value) { return Find(value) < members_.size(); }
  // Whether or not it is there already.
  void Add(const Datum& value) {
    members_.Add(value);
    if (members_.size() > kMostUnhashed) HashLast();
  }
  // Returns whether it was new.
  bool Insert(const Datum& value) {
    const bool is_new = !Contains(value);
    if (is_new) Add(value);
    return is_new;
  }

 private:
  static constexpr size_t kMostUnhashed = 16;

  size_t FindHashed(const Datum& value);
  void HashLast();
  void Place(size_t member);

  Equality& equality_;
  DatumList members_;
  std::span<uint32_t> buckets_;  // A member's place plus one, or zero. The start of `room_`.
  std::span<uint32_t> room_;
};

}  // namespace millrace::collection
