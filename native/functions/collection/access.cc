// ITEM, ELEMENT and CARDINALITY of arrays and maps. Flink counterparts: generateArrayElementAt,
// generateArrayElement and generateMapGet in ScalarOperatorGens.
#include <array>

#include "functions/collection/equality.h"
#include "functions/collection/families.h"

namespace millrace::collection {
namespace {

// What is picked from a value has that value's forms.
KernelTraits PickTraits(const CallSite& site, bool defers = false) {
  return {.can_fail = defers,
          .can_defer = defers,
          .mixes_forms = MixesForms(site) && HasForms(site.type)};
}

bool PicksElement(const CallSite& site) {
  const Type& array = site.operand_type(0);
  return array.id == TypeId::kArray && IsStoredAlike(array.children[0], site.type);
}

void ElementAt(KernelCall& call) {
  const Reader<std::string_view> arrays(call.operands[0]);
  const Reader<uint32_t> positions(call.operands[1]);
  PickedElements picked(call);
  for (const uint32_t row : PresentRows(call)) {
    const char* array = arrays(row).data();
    if (positions(row) - 1 < ArraySize(array)) picked.Pick(row, array, positions(row) - 1);
  }
  picked.Finish(call.operands[0].column.java_objects);
}

MaybeBinding BindElementAt(const CallSite& site) {
  if (!PicksElement(site) || site.operand_type(1).id != TypeId::kInt) return std::nullopt;
  return Binding{ElementAt, PickTraits(site)};
}

void OnlyElement(KernelCall& call) {
  const Reader<std::string_view> arrays(call.operands[0]);
  PickedElements picked(call);
  for (const uint32_t row : PresentRows(call)) {
    const char* array = arrays(row).data();
    if (ArraySize(array) == 1) picked.Pick(row, array, 0);
    if (ArraySize(array) > 1) call.Defer(row);
  }
  picked.Finish(call.operands[0].column.java_objects);
}

MaybeBinding BindOnlyElement(const CallSite& site) {
  if (!PicksElement(site)) return std::nullopt;
  return Binding{OnlyElement, PickTraits(site, true)};
}

// Flink searches a binary map with SQL's =, and takes a NULL key for the zeros of its slot. It asks
// a generic map, which goes by Object.equals, and throws on a map of any other class.
struct MapLookup {
  void operator()(KernelCall& call) const {
    const Reader<std::string_view> maps(call.operands[0]);
    Selection rows = PresentRows(call);
    rows = KeepRows(rows, call.arena.Allocate<uint32_t>(rows.size()), [&](uint32_t row) {
      const bool defer =
          defers_all || (defers_null_keys && ArrayView(MapKeys(maps(row).data())).HasNull());
      if (defer) call.Defer(row);
      return !defer;
    });
    PickedElements picked(call);
    equals ? SearchWithKernel(call, rows, picked) : Search(call, rows, picked);
    picked.Finish(false);
  }

  void Search(KernelCall& call, Selection rows, PickedElements& picked) const {
    const Reader<std::string_view> maps(call.operands[0]);
    const DatumReader wanted(key, call.operands[1], rows, call.arena);
    Inquiry inquiry(call);
    const Form form = call.operands[1].column.java_objects ? Form::kObjects : Form::kBinary;
    Equality equality(key, Equality::Rule::kSql, form, inquiry);
    for (const uint32_t row : rows) {
      const char* map = maps(row).data();
      const ArrayView keys(MapKeys(map));
      const uint32_t index = equality.FindSlot(keys, wanted(row));
      if (index < keys.size()) picked.Pick(row, MapValues(map), index);
    }
  }

  // Compares a batch of keys at a time, each with what its row wants.
  void SearchWithKernel(KernelCall& call, Selection rows, PickedElements& picked) const {
    const Reader<std::string_view> maps(call.operands[0]);
    const Vector& wanted = call.operands[1];
    auto* keys = call.arena.Allocate<ArrayElement>(kMaxBatchRows);
    auto* owners = call.arena.Allocate<uint32_t>(kMaxBatchRows);
    uint32_t count = 0;
    const auto compare = [&] {
      const std::array<Vector, 2> operands = {
          wanted.is_scalar() ? wanted : Vector{wanted.column.Gather({owners, count}, call.arena)},
          Vector{DecodeElements(key, {keys, count}, Demand::Everything(), call.arena)}};
      const Type boolean = Type::Of(TypeId::kBoolean);
      KernelCall test(boolean, operands, AllRows(count), call.host, call.arena);
      test.scope = call.scope;
      equals(test);
      for (uint32_t i = 0; i < count; ++i) {
        if (test.result.data<uint8_t>()[i] == 0 || picked.has(owners[i])) continue;
        picked.Pick(owners[i], MapValues(maps(owners[i]).data()), keys[i].index);
      }
      count = 0;
    };
    for (const uint32_t row : rows) {
      const char* array = MapKeys(maps(row).data());
      for (uint32_t index = 0, size = ArraySize(array); index < size; ++index) {
        keys[count] = {array, index};
        owners[count] = row;
        if (++count == kMaxBatchRows) compare();
      }
    }
    if (count != 0) compare();
  }

  Type key;
  Kernel equals = nullptr;  // If what is wanted has another type than the keys.
  bool defers_all = false;
  bool defers_null_keys = false;
};

MaybeBinding BindMapLookup(const CallSite& site) {
  const CallSite::Operand& map = site.operands[0];
  if (map.type.id != TypeId::kMap || !IsStoredAlike(map.type.children[1], site.type)) {
    return std::nullopt;
  }
  const Type& key = map.type.children[0];
  const Type& wanted = site.operand_type(1);
  MapLookup lookup{.key = key};
  if (!IsInteroperable(wanted, key) && !(key.is_timestamp() && key.id == wanted.id)) {
    const Type boolean = Type::Of(TypeId::kBoolean);
    const MaybeBinding equals = FunctionRegistry::BuiltIns().Bind(
        "=", {.operands = {{wanted}, {key}}, .type = boolean, .settings = site.settings});
    if (!equals || equals->traits.can_defer || equals->traits.can_fail) return std::nullopt;
    lookup.equals = equals->kernel;
  }
  const bool equals_agrees = !lookup.equals && !HasParts(key) && !key.is_binary() &&
                             key.id != TypeId::kFloat && key.id != TypeId::kDouble;
  const bool may_throw = map.contains("MAP_UNION") || map.contains("MAP_FROM_ARRAYS");
  lookup.defers_all = MixesForms(site) && (may_throw || !equals_agrees);
  const ElementForm form = ElementForm::Of(key);
  lookup.defers_null_keys = lookup.equals || map.mixes_forms ||
                            !(form.fits_slot() || form.kind == ElementForm::Kind::kString);
  const bool defers = lookup.defers_all || lookup.defers_null_keys;
  return Binding{lookup, PickTraits(site, defers)};
}

int32_t SizeOfArray(std::string_view array) {
  return static_cast<int32_t>(ArraySize(array.data()));
}
int32_t SizeOfMap(std::string_view map) { return SizeOfArray(MapKeys(map)); }

MaybeBinding BindCardinality(const CallSite& site) {
  if (site.operand_type(0).id == TypeId::kArray) return BindRows<SizeOfArray>();
  if (site.operand_type(0).id == TypeId::kMap) return BindRows<SizeOfMap>();
  return std::nullopt;
}

}  // namespace
}  // namespace millrace::collection

void millrace::RegisterCollectionAccess(FunctionRegistry& registry) {
  using namespace collection;
  registry.Add("ITEM", 2, BindElementAt);
  registry.Add("ITEM", 2, BindMapLookup);
  registry.Add("ELEMENT", 1, BindOnlyElement);
  registry.Add("CARDINALITY", 1, BindCardinality);
}
