#include "operators/table/unnest.h"

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

#include "core/array_elements.h"
#include "core/errors.h"
#include "core/java_objects.h"
#include "expr/not_null.h"

namespace millrace {
namespace {

// Whether the fields of an element become columns of their own.
bool SpreadsRows(const Type& collection) {
  return collection.id != TypeId::kMap && collection.children.at(0).id == TypeId::kRow;
}

class Unnest final : public TableFunction {
 public:
  explicit Unnest(UnnestSpec spec)
      : spec_(std::move(spec)),
        spreads_rows_(SpreadsRows(spec_.collection)),
        causes_(spec_.batch_size),
        elements_(spec_.batch_size),
        values_(spec_.batch_size),
        ordinals_(spec_.batch_size) {}

  Progress Apply(const Batch& arguments, Host& /*host*/, RowCollector& collector) override {
    const Column& collections = arguments.fields().back();
    java_objects_ = collections.java_objects;
    uint32_t row = 0;
    while (row < arguments.size &&
           (collections.IsNull(row) ||
            Add(collections.data<std::string_view>()[row].data(), row, collector))) {
      ++row;
    }
    Flush(collector);
    if (row == arguments.size) return {row};
    return {row, std::make_exception_ptr(UserError(
                     "java.lang.IllegalArgumentException",
                     "UNNEST WITH ORDINALITY cannot take a NULL row of several fields."))};
  }

 private:
  // Returns false at an element for which Flink makes a row of the wrong arity.
  bool Add(const char* collection, uint32_t cause, RowCollector& collector) {
    const TypeId kind = spec_.collection.id;
    const char* elements = kind == TypeId::kArray ? collection : MapKeys(collection);
    const char* values = kind == TypeId::kArray ? collection : MapValues(collection);
    uint32_t ordinal = 0;
    for (uint32_t index = 0, count = ArraySize(elements); index < count; ++index) {
      const ArrayElement element{elements, index};
      const ArrayElement value{values, index};
      int32_t copies = kind == TypeId::kMultiset ? Load<int32_t>(values + value.slot(4)) : 1;
      if (spreads_rows_ && copies > 0 && element.is_null()) {
        if (!spec_.with_ordinality) continue;
        if (spec_.row.children.size() != 2) return false;
      }
      for (; copies > 0; --copies) {
        causes_[size_] = cause;
        elements_[size_] = element;
        values_[size_] = value;
        ordinals_[size_] = ++ordinal;
        if (++size_ == spec_.batch_size) Flush(collector);
      }
    }
    return true;
  }

  void Flush(RowCollector& collector) {
    if (size_ == 0) return;
    arena_.Reset();
    const std::vector<Type>& parts = spec_.collection.children;
    const Demand& demand = spec_.demand;
    const Column elements = DecodeElements(parts[0], {elements_.data(), size_},
                                           spreads_rows_ ? demand : demand.field(0), arena_);
    columns_.clear();
    if (spreads_rows_) {
      columns_.assign(elements.children().begin(), elements.children().end());
    } else {
      columns_.push_back(elements);
    }
    if (spec_.collection.id == TypeId::kMap) {
      columns_.push_back(
          DecodeElements(parts[1], {values_.data(), size_}, demand.field(1), arena_));
    } else if (!spreads_rows_ && !spec_.with_ordinality) {
      // Only here does generated code write the row.
      columns_[0] = AsWritten(elements, parts[0], size_, arena_);
    }
    if (java_objects_) std::ranges::for_each(columns_, MarkAsJavaObjects);
    if (spec_.with_ordinality) {
      columns_.push_back({.values = ordinals_.data(), .layout = Layout::kBits32});
    }
    const uint32_t size = std::exchange(size_, 0);
    collector.Collect(Batch::Of(columns_, size), {causes_.data(), size});
  }

  const UnnestSpec spec_;
  const bool spreads_rows_;
  bool java_objects_ = false;
  // The rows that the collector has yet to get.
  uint32_t size_ = 0;
  std::vector<uint32_t> causes_;
  std::vector<ArrayElement> elements_;
  std::vector<ArrayElement> values_;
  std::vector<uint32_t> ordinals_;
  std::vector<Column> columns_;
  Arena arena_;
};

}  // namespace

bool UnnestSpec::IsPlain() const {
  if (collection.children.empty() || collection.id == TypeId::kRow ||
      std::ranges::count(collection.children, TypeId::kNull, &Type::id) != 0) {
    return false;
  }
  std::vector<Type> fields =
      SpreadsRows(collection) ? collection.children[0].children : collection.children;
  if (collection.id == TypeId::kMultiset && !SpreadsRows(collection)) fields.resize(1);
  if (with_ordinality) fields.push_back(Type::Of(TypeId::kInt));
  return Type::Row(std::move(fields)).ToString() == row.ToString();
}

std::unique_ptr<TableFunction> MakeUnnest(UnnestSpec spec) {
  return std::make_unique<Unnest>(std::move(spec));
}

}  // namespace millrace
