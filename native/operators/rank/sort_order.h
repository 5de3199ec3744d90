// Orders binary rows by some of their fields.
// Flink counterpart: the code that GenerateUtils.generateRowCompare writes. Floating-point values
// compare as Java's primitives do: the zeros tie, and NaN ties with everything.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "core/row_codec.h"
#include "core/type.h"

namespace millrace {

struct SortField {
  int index = 0;
  bool ascending = true;
  bool nulls_last = false;
};

std::vector<int> IndexesOf(const std::vector<SortField>& fields);

// False for maps, which Flink cannot order, and for RAW, which only Java can.
bool IsSortable(const Type& type);

class SortOrder {
 public:
  // Requires: the fields are sortable.
  SortOrder(const Type& row_type, const std::vector<SortField>& fields);

  // Negative if `a` comes first, and 0 for a tie.
  int Compare(const char* a, const char* b) const {
    for (const Field& field : fields_) {
      const bool a_is_null = RowShape::IsNull(a, field.index);
      const bool b_is_null = RowShape::IsNull(b, field.index);
      if (a_is_null || b_is_null) [[unlikely]] {
        if (a_is_null != b_is_null) return a_is_null == field.nulls_last ? 1 : -1;
        continue;
      }
      const int order = field.is_long ? CompareAs<int64_t>(a + field.slot, b + field.slot)
                                      : CompareValues(field.type, a, b, field.slot, field.slot);
      if (order != 0) return field.ascending ? order : -order;
    }
    return 0;
  }

  // Appends bytes whose unsigned order is that of the rows, except that NaN is the greatest number.
  // Rows that tie give the same bytes, and no others give a prefix of them. None start with 0.
  void AppendOrdinal(const char* row, std::string& to) const;

  // Whether rows may tie although their sort keys have different bytes.
  bool has_floats() const { return has_floats_; }
  // Whether the sort keys have the same bytes. Requires: the rows tie.
  bool SameKey(const char* a, const char* b) const;

 private:
  struct Field : SortField {
    Type type;
    size_t slot;
    bool is_long;
  };

  template <typename T>
  static int CompareAs(const void* a, const void* b) {
    const T x = Load<T>(a);
    const T y = Load<T>(b);
    return static_cast<int>(x > y) - static_cast<int>(x < y);
  }

  // Of two non-NULL values in rows or arrays.
  static int CompareValues(const Type& type, const char* a, const char* b, size_t a_slot,
                           size_t b_slot);
  static int CompareArrays(const Type& element, const char* a, const char* b);

  std::vector<Field> fields_;
  bool has_floats_ = false;
};

}  // namespace millrace
