// Kernels of collections have one body for all element types. These carry their values from
// operands and arrays to results.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/array_elements.h"
#include "core/binary_collections.h"
#include "core/datum.h"
#include "core/row_codec.h"
#include "functions/row_kernel.h"

namespace millrace::collection {

// Reads the given rows of a vector, NULL or not.
class DatumReader {
 public:
  DatumReader(const Type& type, const Vector& vector, Selection rows, Arena& arena,
              RowForm form = RowForm::kStored);

  const Datum& operator()(uint32_t row) const { return values_[row & mask_]; }

 private:
  Datum* values_ = nullptr;
  uint32_t mask_;
};

// A list whose room serves one row after another.
class DatumList {
 public:
  explicit DatumList(Arena& arena) : arena_(arena) {}

  size_t size() const { return size_; }
  std::span<Datum> items() const { return {items_, size_}; }
  Datum& operator[](size_t index) const { return items_[index]; }

  void Clear() { size_ = 0; }
  // Room for `count` more, which the caller fills.
  Datum* Extend(size_t count) {
    if (size_ + count > capacity_) [[unlikely]] {
      Grow(size_ + count);
    }
    size_ += count;
    return items_ + size_ - count;
  }
  void Add(const Datum& value) { *Extend(1) = value; }
  void AddAll(ElementForm form, ArrayView array) { array.GetAll(form, Extend(array.size())); }

  std::string_view Encode(ElementForm form) const { return EncodeArray(form, items(), arena_); }

 private:
  void Grow(size_t size);

  Arena& arena_;
  Datum* items_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

// A result whose rows are elements of arrays. Those that get none are NULL.
class PickedElements {
 public:
  explicit PickedElements(KernelCall& call);

  bool has(uint32_t row) const;
  void Pick(uint32_t row, const char* array, uint32_t index) { elements_[row] = {array, index}; }
  // `java_objects` is the arrays' mark.
  void Finish(bool java_objects) const;

 private:
  KernelCall& call_;
  ArrayElement* elements_;
};

// The rows in which none of the operands is NULL.
Selection PresentRows(const KernelCall& call);

// Sets the result of each of `rows` to what `body` returns for its number, as in row_kernel.h.
template <typename Body>
void ForRows(KernelCall& call, Selection rows, Body body) {
  const row_kernel::Writer writer{call, call.result.values};
  for (const uint32_t row : rows) {
    try {
      writer.Put(row, body(row));
    } catch (const UserError&) {
      return call.Fail(row, std::current_exception());
    }
  }
}

}  // namespace millrace::collection
