// ARRAY[...] and MAP[...], which are binary.
// Flink counterparts: generateArray and generateMap in ScalarOperatorGens.
#include <algorithm>
#include <vector>

#include "functions/collection/datums.h"
#include "functions/collection/families.h"
#include "functions/collection/forms.h"

namespace millrace::collection {
namespace {

// Makes an array of some of a call's operands.
class ArrayBuilder {
 public:
  ArrayBuilder(const CallSite& site, const Type& element, const std::vector<size_t>& operands)
      : element_(element), form_(ElementForm::Of(element)) {
    for (const size_t position : operands) {
      const CallSite::Operand& operand = site.operands[position];
      // Flink sets a primitive in place, without asking whether one that is NOT NULL is NULL.
      const bool is_primitive = element.id <= TypeId::kDouble && operand.literal == nullptr;
      sources_.push_back({position, is_primitive && !element.nullable, RowFormOf(operand)});
    }
  }

  bool has_fixed_size() const { return form_.fits_slot(); }
  size_t fixed_size() const { return RoundUp(header_size() + sources_.size() * form_.width, 8); }

  // Writes the n-th of the call's rows at `first + n * stride`, over zeros.
  void WriteFixed(const KernelCall& call, char* first, size_t stride) const {
    for (size_t n = 0; n < call.rows.size(); ++n) {
      Store(first + n * stride, static_cast<uint32_t>(sources_.size()));
    }
    for (size_t index = 0; index < sources_.size(); ++index) {
      WithBits(element_.layout(), [&]<typename Bits>() {
        if constexpr (sizeof(Bits) <= 8) WriteSlots<Bits>(call, index, first, stride);
      });
    }
  }

  // Sets the call's rows of `arrays`. Returns how many, fewer than all if one has failed.
  size_t Build(KernelCall& call, Selection rows, std::string_view* arrays) const {
    if (has_fixed_size()) {
      const size_t size = fixed_size();
      char* first = call.arena.AllocateZeroed<char>(size * call.rows.size());
      WriteFixed(call, first, size);
      for (size_t n = 0; n < rows.size(); ++n) arrays[rows[n]] = {first + n * size, size};
      return rows.size();
    }
    std::vector<DatumReader> readers;
    readers.reserve(sources_.size());
    for (const Source& source : sources_) {
      readers.emplace_back(element_, call.operands[source.position], rows, call.arena, source.form);
    }
    const std::span elements(call.arena.Allocate<Datum>(readers.size()), readers.size());
    size_t n = 0;
    try {
      for (; n < rows.size(); ++n) {
        for (size_t i = 0; i < readers.size(); ++i) elements[i] = readers[i](rows[n]);
        arrays[rows[n]] = EncodeArray(form_, elements, call.arena);
      }
    } catch (const UserError&) {
      call.Fail(rows[n], std::current_exception());
    }
    return n;
  }

 private:
  struct Source {
    size_t position;
    bool ignores_null;
    RowForm form;
  };

  size_t header_size() const { return ArrayHeaderSize(sources_.size()); }

  // What Flink's variable holds where its value is NULL.
  uint64_t DefaultBits() const {
    if (element_.id == TypeId::kFloat) return Datum::Of(-1.0F).bits[0];
    if (element_.id == TypeId::kDouble) return Datum::Of(-1.0).bits[0];
    return element_.id == TypeId::kBoolean ? 0 : ~uint64_t{0};
  }

  template <typename Bits>
  void WriteSlots(const KernelCall& call, size_t index, char* first, size_t stride) const {
    const Source& source = sources_[index];
    const Vector& operand = call.operands[source.position];
    const Reader<Bits> values(operand);
    const Selection rows = call.rows;
    char* slots = first + header_size() + index * sizeof(Bits);
    for (size_t n = 0; n < rows.size(); ++n) Store(slots + n * stride, values(rows[n]));
    if (operand.column.nulls == nullptr) return;
    const auto at_null = static_cast<Bits>(source.ignores_null ? DefaultBits() : 0);
    const int null_bit = source.ignores_null ? 0 : 1 << (index % 8);
    for (size_t n = 0; n < rows.size(); ++n) {
      if (!operand.IsNull(rows[n])) continue;
      Store(slots + n * stride, at_null);
      char& flags = first[n * stride + 4 + index / 8];
      flags = static_cast<char>(flags | null_bit);
    }
  }

  Type element_;
  ElementForm form_;
  std::vector<Source> sources_;
};

// A timestamp is written at the precision of its array.
bool FitsIn(const Type& operand, const Type& element) {
  return IsStoredAlike(operand, element) || (operand.is_timestamp() && operand.id == element.id);
}

MaybeBinding BindArray(const CallSite& site) {
  if (site.type.id != TypeId::kArray) return std::nullopt;
  const Type& element = site.type.children[0];
  std::vector<size_t> operands;
  for (size_t i = 0; i < site.operands.size(); ++i) {
    if (!FitsIn(site.operand_type(i), element)) return std::nullopt;
    operands.push_back(i);
  }
  const auto kernel = [builder = ArrayBuilder(site, element, operands)](KernelCall& call) {
    call.Begin();
    builder.Build(call, call.rows, call.result.data<std::string_view>());
  };
  return DeferUnsureRows(site, {kernel});
}

void ConstructMaps(KernelCall& call, const ArrayBuilder& keys, const ArrayBuilder& values) {
  call.Begin();
  auto* maps = call.result.data<std::string_view>();
  Selection rows = call.rows;
  if (keys.has_fixed_size() && values.has_fixed_size()) {
    const size_t size = 4 + keys.fixed_size() + values.fixed_size();
    char* first = call.arena.AllocateZeroed<char>(size * rows.size());
    keys.WriteFixed(call, first + 4, size);
    values.WriteFixed(call, first + 4 + keys.fixed_size(), size);
    for (size_t n = 0; n < rows.size(); ++n) {
      Store(first + n * size, static_cast<uint32_t>(keys.fixed_size()));
      maps[rows[n]] = {first + n * size, size};
    }
    return;
  }
  auto* value_arrays = call.arena.Allocate<std::string_view>(call.size());
  rows = rows.first(keys.Build(call, rows, maps));
  rows = rows.first(values.Build(call, rows, value_arrays));
  ForRows(call, rows,
          [&](uint32_t row) { return EncodeMap(maps[row], value_arrays[row], call.arena); });
}

// An odd operand at the end stands for the entries that were dropped for their repeated keys.
MaybeBinding BindMap(const CallSite& site) {
  if (site.type.id != TypeId::kMap) return std::nullopt;
  const std::vector<Type>& parts = site.type.children;
  std::vector<size_t> keys;
  std::vector<size_t> values;
  bool value_can_fail = false;
  for (size_t i = 0; i + 1 < site.operands.size(); i += 2) {
    // Flink evaluates all keys before the first value.
    if (value_can_fail && site.operands[i].can_fail) return std::nullopt;
    value_can_fail = value_can_fail || site.operands[i + 1].can_fail;
    if (!FitsIn(site.operand_type(i), parts[0]) || !FitsIn(site.operand_type(i + 1), parts[1])) {
      return std::nullopt;
    }
    keys.push_back(i);
    values.push_back(i + 1);
  }
  const auto kernel = [keys = ArrayBuilder(site, parts[0], keys),
                       values = ArrayBuilder(site, parts[1], values)](KernelCall& call) {
    ConstructMaps(call, keys, values);
  };
  return DeferUnsureRows(site, {kernel});
}

}  // namespace
}  // namespace millrace::collection

void millrace::RegisterCollectionConstructors(FunctionRegistry& registry) {
  registry.Add("ARRAY", 1, SIZE_MAX, collection::BindArray);
  registry.Add("MAP", 2, SIZE_MAX, collection::BindMap);
}
