// The functions of maps. Each follows the class of its name in Flink's runtime.functions.scalar.
// Flink's code begins with a copy of its input, in which all maps are binary.
#include "functions/collection/equality.h"
#include "functions/collection/families.h"
#include "functions/room.h"

namespace millrace::collection {
namespace {

bool IsArrayOf(const Type& array, const Type& element) {
  return array.id == TypeId::kArray && IsStoredAlike(element, array.children[0]);
}

template <size_t kPart>
MaybeBinding BindPart(const CallSite& site) {
  const Type& map = site.operand_type(0);
  if (map.id != TypeId::kMap || !IsArrayOf(site.type, map.children[kPart])) return std::nullopt;
  return BindRows(
      [](std::string_view bytes) { return kPart == 0 ? MapKeys(bytes) : MapValues(bytes); },
      {.mixes_forms = MixesForms(site)});
}

// Encodes the entries of all rows as one batch of binary rows.
void Entries(KernelCall& call) {
  const Selection rows = call.BeginStrict();
  const Reader<std::string_view> maps(call.operands[0]);
  Arena& arena = call.arena;
  size_t total = 0;
  for (const uint32_t row : rows) total += ArraySize(MapKeys(maps(row).data()));
  SpendRoomOnElements(call, 2 * total);
  const Type& entry = call.type.children[0];
  Column entries = Column::Allocate(entry, 0, arena);
  const std::span elements(arena.Allocate<ArrayElement>(total), total);
  for (size_t part = 0; part < 2; ++part) {
    ArrayElement* next = elements.data();
    for (const uint32_t row : rows) {
      const char* array = part == 0 ? MapKeys(maps(row).data()) : MapValues(maps(row).data());
      for (uint32_t i = 0, size = ArraySize(array); i < size; ++i) *next++ = {array, i};
    }
    entries.fields[part] =
        DecodeElements(entry.children[part], elements, Demand::Everything(), arena);
  }
  std::span rest(arena.Allocate<Datum>(total), total);
  GetDatums(entry, entries, rest, arena);
  const ElementForm form = ElementForm::Of(entry);
  ForRows(call, rows, [&](uint32_t row) {
    const std::span own = rest.first(ArraySize(MapKeys(maps(row).data())));
    rest = rest.subspan(own.size());
    return EncodeArray(form, own, arena);
  });
}

MaybeBinding BindEntries(const CallSite& site) {
  const Type& map = site.operand_type(0);
  if (map.id != TypeId::kMap || !IsArrayOf(site.type, Type::Row(map.children))) return std::nullopt;
  return Binding{[](KernelCall& call) { RunWithinRoom(call, [&] { Entries(call); }); },
                 NewArrayTraits(site.type)};
}

// The next two give maps of classes of their own, which may repeat a key.

Partial<std::string_view> FromArrays(KernelCall& call, std::string_view keys,
                                     std::string_view values) {
  if (ArraySize(keys.data()) != ArraySize(values.data())) return kLeaveToJvm;
  // ARRAY[...] leaves a NaN its bits, and the map's serializer does not.
  const auto rewritten = [&](std::string_view bytes, const Type& element) {
    if (element.id != TypeId::kFloat && element.id != TypeId::kDouble) return bytes;
    const ArrayView array(bytes);
    const std::span elements(call.arena.Allocate<Datum>(array.size()), array.size());
    array.GetAll(ElementForm::Of(element), elements.data());
    return EncodeArray(ElementForm::Of(element), elements, call.arena);
  };
  const std::vector<Type>& parts = call.type.children;
  return EncodeMap(rewritten(keys, parts[0]), rewritten(values, parts[1]), call.arena);
}

MaybeBinding BindFromArrays(const CallSite& site) {
  if (site.type.id != TypeId::kMap || !IsArrayOf(site.operand_type(0), site.type.children[0]) ||
      !IsArrayOf(site.operand_type(1), site.type.children[1])) {
    return std::nullopt;
  }
  return BindRows<FromArrays>({.can_fail = true, .can_defer = true, .mixes_forms = true});
}

// Each map that is not empty comes before those entries of the earlier ones whose keys are new.
// An earlier NULL key is new unless that map has one.
void Union(KernelCall& call, bool mixed) {
  const std::vector<Type>& parts = call.type.children;
  Inquiry inquiry(call);
  Equality equality(parts[0], Equality::Rule::kSql, mixed ? Form::kUnknown : Form::kBinary,
                    inquiry);
  const ElementForm key_form = equality.element_form();
  const ElementForm value_form = ElementForm::Of(parts[1]);
  DatumSet keys(equality);
  DatumList values(call.arena);
  const auto unite = [&](std::string_view earlier, std::string_view later) {
    const ArrayView later_keys(MapKeys(later));
    if (later_keys.size() == 0) return earlier;
    keys.Clear();
    values.Clear();
    for (uint32_t i = 0; i < later_keys.size(); ++i) keys.Add(later_keys.Get(key_form, i));
    values.AddAll(value_form, ArrayView(MapValues(later)));
    const bool has_null = later_keys.HasNull();
    const ArrayView earlier_keys(MapKeys(earlier));
    const ArrayView earlier_values(MapValues(earlier));
    for (uint32_t i = 0; i < earlier_keys.size(); ++i) {
      const Datum key = earlier_keys.Get(key_form, i);
      if (key.is_null ? has_null : keys.Contains(key)) continue;
      keys.Add(key);
      values.Add(earlier_values.Get(value_form, i));
    }
    return EncodeMap(keys.members().Encode(key_form), values.Encode(value_form), call.arena);
  };
  ForRows(call, call.BeginStrict(), [&](uint32_t row) -> Partial<std::string_view> {
    std::string_view map = Reader<std::string_view>(call.operands[0])(row);
    for (const Vector& operand : call.operands.subspan(1)) {
      map = unite(map, Reader<std::string_view>(operand)(row));
    }
    if (inquiry.TakeDoubt()) return kLeaveToJvm;
    return map;
  });
}

MaybeBinding BindUnion(const CallSite& site) {
  if (site.type.id != TypeId::kMap || !AreStoredAs(site, 0, site.operands.size(), site.type)) {
    return std::nullopt;
  }
  if (site.operands.size() == 1) return Binding::Identity();
  const bool mixed = MixesForms(site) && HasParts(site.type.children[0]);
  return Binding{[mixed](KernelCall& call) { Union(call, mixed); },
                 {.can_defer = mixed, .mixes_forms = true}};
}

}  // namespace
}  // namespace millrace::collection

void millrace::RegisterMapFunctions(FunctionRegistry& registry) {
  using namespace collection;
  registry.Add("MAP_KEYS", 1, BindPart<0>);
  registry.Add("MAP_VALUES", 1, BindPart<1>);
  registry.Add("MAP_ENTRIES", 1, BindEntries);
  registry.Add("MAP_FROM_ARRAYS", 2, BindFromArrays);
  registry.Add("MAP_UNION", 1, SIZE_MAX, BindUnion);
}
