// Casts between arrays, between maps or multisets, and between rows or structured types.
#include <algorithm>
#include <span>
#include <string_view>
#include <utility>

#include "core/binary_collections.h"
#include "core/java_hash_map.h"
#include "functions/cast/part_cast.h"
#include "functions/cast/rules.h"

namespace millrace {
namespace {

using Parts = PartCast::Parts;

void CastArrays(KernelCall& call, Parts parts) {
  const Selection rows = call.BeginStrict();
  auto* verdicts = call.arena.AllocateZeroed<Verdict>(call.size());
  const Datum* elements = parts[0].CastElements(WholeArray, rows, verdicts, call);
  const ElementForm form = ElementForm::Of(parts[0].to());
  const Reader<std::string_view> arrays(call.operands[0]);
  auto* results = call.result.data<std::string_view>();
  for (const uint32_t row : rows) {
    const std::span own(elements, ArraySize(arrays(row).data()));
    elements += own.size();
    if (Settle(call, row, verdicts[row])) results[row] = EncodeArray(form, own, call.arena);
  }
}

// Flink puts the entries into a HashMap. The hash code of a key with parts depends on its form.
std::optional<Selection> OrderOf(const Type& type, std::span<const Datum> keys, Arena& arena) {
  if (keys.size() <= 1) return AllRows(static_cast<uint32_t>(keys.size()));
  if (type.id >= TypeId::kArray) return std::nullopt;
  const std::optional<Selection> order = JavaHashMapOrder(type, keys, arena);
  if (!order || order->size() == keys.size() || !type.is_text()) return order;
  // Keys that were cut within different pairs of surrogates are equal only once they are stored.
  const auto may_be_cut = [](const Datum& key) {
    return !key.is_null && key.bytes().ends_with('?');
  };
  return std::ranges::any_of(keys, may_be_cut) ? std::nullopt : order;
}

void CastMaps(KernelCall& call, Parts parts) {
  const Selection rows = call.BeginStrict();
  auto* verdicts = call.arena.AllocateZeroed<Verdict>(call.size());
  const Datum* keys = parts[0].CastElements(KeyArray, rows, verdicts, call);
  const Datum* values = parts[1].CastElements(ValueArray, rows, verdicts, call);
  const ElementForm key_form = ElementForm::Of(parts[0].to());
  const ElementForm value_form = ElementForm::Of(parts[1].to());
  const Reader<std::string_view> maps(call.operands[0]);
  auto* results = call.result.data<std::string_view>();
  std::vector<Datum> ordered;
  const auto encode = [&](ElementForm form, const Datum* entries, Selection order) {
    ordered.resize(order.size());
    std::ranges::transform(order, ordered.begin(), [=](uint32_t i) { return entries[i]; });
    return EncodeArray(form, ordered, call.arena);
  };
  for (const uint32_t row : rows) {
    const uint32_t size = ArraySize(KeyArray(maps(row).data()));
    if (Settle(call, row, verdicts[row])) {
      if (const auto order = OrderOf(parts[0].to(), {keys, size}, call.arena)) {
        results[row] = EncodeMap(encode(key_form, keys, *order), encode(value_form, values, *order),
                                 call.arena);
      } else {
        call.Defer(row);
      }
    }
    keys += size;
    values += size;
  }
}

void CastRows(KernelCall& call, Parts parts) {
  const Vector& whole = call.operands[0];
  // Gather leaves an absent row alone, so its fields must be absent too.
  if (whole.column.is_absent()) {
    call.result = Column::Absent(call.type, call.arena);
    return;
  }
  auto* verdicts = call.arena.AllocateZeroed<Verdict>(call.size());
  Column result = Column::Allocate(call.type, 0, call.arena);
  result.nulls = whole.column.nulls;
  for (size_t i = 0; i < parts.size(); ++i) {
    const Vector field =
        parts[i].CastField({whole.column.fields[i], whole.mask}, call.rows, verdicts, call);
    result.fields[i] = field.column;
  }
  if (std::ranges::any_of(call.rows, [=](uint32_t i) { return verdicts[i] != Verdict::kCast; })) {
    result = ApplyVerdicts(call.type, {result}, call.rows, verdicts, call.arena);
    for (const uint32_t row : call.rows) {
      if (verdicts[row] == Verdict::kDeferred) call.Defer(row);
    }
  }
  call.result = AsStored(call.type, result, call.arena);
}

}  // namespace

Column AsStored(const Type& type, Column column, Arena& arena) {
  column.java_objects = false;
  if (!type.stores_nanos()) column.nanos = nullptr;
  if (column.layout != Layout::kFields) return column;
  const Column* fields = std::exchange(column.fields, Column::Allocate(type, 0, arena).fields);
  for (size_t i = 0; i < type.children.size(); ++i) {
    column.fields[i] = AsStored(type.children[i], fields[i], arena);
  }
  return column;
}

MaybeBinding BindNestedCast(const CastSite& site) {
  if (site.from.id != site.to.id) return std::nullopt;
  auto parts = PartCast::BindAll(site);
  if (!parts) return std::nullopt;
  if (site.to.id == TypeId::kRow) return PartCast::Compose(std::move(*parts), CastRows, {});
  if (site.to.id == TypeId::kArray) {
    return PartCast::Compose(std::move(*parts), CastArrays,
                             {.java_objects = true, .mixes_forms = true});
  }
  return PartCast::Compose(std::move(*parts), CastMaps,
                           {.can_defer = true, .java_objects = true, .mixes_forms = true});
}

}  // namespace millrace
