// ROW, which is binary; OBJECT_OF and OBJECT_UPDATE, which hold their operands as they are; and a
// field by its name. Flink counterparts: generateRow and generateDot in ScalarOperatorGens,
// ObjectOfFunction and ObjectUpdateFunction.
#include <algorithm>
#include <vector>

#include "functions/cast/casts.h"
#include "functions/collection/families.h"
#include "functions/collection/forms.h"

namespace millrace::collection {
namespace {

Column CopyOf(const Vector& source, const Type& type, Selection rows, const KernelCall& call) {
  ColumnAssembler copy(type, call.size(), call.arena);
  copy.Copy(source, rows, rows);
  return copy.column();
}

// Shares the operand's buffers where it can.
Column ColumnOf(const Vector& operand, const KernelCall& call) {
  if (!operand.is_scalar()) return operand.column;
  return operand.column.Gather({call.arena.AllocateZeroed<uint32_t>(call.size()), call.size()},
                               call.arena);
}

void ConstructRows(KernelCall& call) {
  const std::vector<Type>& types = call.type.children;
  // For a NULL in a NOT NULL field, Flink writes a default or throws.
  std::vector<Vector> suspects;
  for (size_t i = 0; i < types.size(); ++i) {
    const Vector& operand = call.operands[i];
    if (!types[i].nullable && operand.column.nulls != nullptr) suspects.push_back(operand);
  }
  Selection rows = call.rows;
  if (!suspects.empty()) {
    rows = KeepRows(rows, call.arena.Allocate<uint32_t>(rows.size()), [&](uint32_t row) {
      const bool defer =
          std::ranges::any_of(suspects, [=](const Vector& field) { return field.IsNull(row); });
      if (defer) call.Defer(row);
      return !defer;
    });
  }
  call.result = Column::Allocate(call.type, 0, call.arena);
  for (size_t i = 0; i < types.size(); ++i) {
    const Column field = call.deferred().empty() ? ColumnOf(call.operands[i], call)
                                                 : CopyOf(call.operands[i], types[i], rows, call);
    call.result.fields[i] = AsStored(types[i], field, call.arena);
  }
}

MaybeBinding BindRow(const CallSite& site) {
  const std::vector<Type>& fields = site.type.children;
  if (site.type.id != TypeId::kRow || fields.size() != site.operands.size()) return std::nullopt;
  bool has_not_null = false;
  for (size_t i = 0; i < fields.size(); ++i) {
    if (!IsStoredAlike(site.operand_type(i), fields[i])) return std::nullopt;
    has_not_null = has_not_null || (!fields[i].nullable && site.literal(i) == nullptr);
  }
  return Binding{ConstructRows,
                 {.can_fail = has_not_null, .can_defer = has_not_null, .mixes_forms = true}};
}

KernelTraits ObjectTraits(const CallSite& site) {
  return {.mixes_forms = std::ranges::any_of(site.operands, &CallSite::Operand::mixes_forms)};
}

// The operands are a class's name, and then a name and a value for each field.
void ConstructObjects(KernelCall& call) {
  call.result = Column::Allocate(call.type, 0, call.arena);
  for (uint32_t i = 0; i < call.result.field_count; ++i) {
    call.result.fields[i] = ColumnOf(call.operands[2 * i + 2], call);
  }
}

MaybeBinding BindObjectOf(const CallSite& site) {
  const std::vector<Type>& fields = site.type.children;
  if (site.type.id != TypeId::kRow || site.operands.size() != 2 * fields.size() + 1) {
    return std::nullopt;
  }
  for (size_t i = 0; i < fields.size(); ++i) {
    if (!IsStoredAlike(site.operand_type(2 * i + 2), fields[i])) return std::nullopt;
  }
  return Binding{ConstructObjects, ObjectTraits(site)};
}

// The field of the first operand that the operand at `position` names.
std::optional<size_t> NamedField(const CallSite& site, size_t position) {
  const Type& row = site.operand_type(0);
  const Literal* name = site.literal(position);
  if (row.id != TypeId::kRow || name == nullptr || !site.operand_type(position).is_text()) {
    return std::nullopt;
  }
  const auto found = std::ranges::find(row.names, name->text());
  if (found == row.names.end()) return std::nullopt;
  return found - row.names.begin();
}

// `sources` has, for each field, the operand that replaces it, or else zero.
void UpdateObjects(KernelCall& call, const std::vector<size_t>& sources) {
  const Column object = ColumnOf(call.operands[0], call);
  // Gather leaves an absent row alone, so its fields must be absent too.
  if (object.is_absent()) {
    call.result = Column::Absent(call.type, call.arena);
    return;
  }
  call.result = Column::Allocate(call.type, 0, call.arena);
  call.result.nulls = object.nulls;
  const Selection missing = KeepRows(call.rows, call.arena.Allocate<uint32_t>(call.rows.size()),
                                     [&](uint32_t row) { return object.IsNull(row); });
  for (size_t i = 0; i < sources.size(); ++i) {
    Column& field = call.result.fields[i];
    field = sources[i] == 0 ? object.fields[i] : ColumnOf(call.operands[sources[i]], call);
    if (sources[i] == 0 || missing.empty()) continue;
    const Type& type = call.type.children[i];
    ColumnAssembler copy(CopyOf({field}, type, call.rows, call), call.size(), call.arena);
    copy.Copy({Column::Absent(type, call.arena)}, missing, missing);
    field = copy.column();
  }
}

// Flink leaves the fields in their places, although the result's type lists them in the order of a
// hash map. It throws unless the object is generic.
MaybeBinding BindObjectUpdate(const CallSite& site) {
  const CallSite::Operand& object = site.operands[0];
  const std::vector<Type>& fields = site.type.children;
  if (object.type.id != TypeId::kRow || object.type.children.size() != fields.size() ||
      site.operands.size() % 2 == 0 ||
      (object.mixes_forms && !object.call.starts_with("OBJECT_"))) {
    return std::nullopt;
  }
  std::vector<size_t> sources(fields.size());
  for (size_t i = 1; i < site.operands.size(); i += 2) {
    const std::optional<size_t> field = NamedField(site, i);
    if (!field) return std::nullopt;
    sources[*field] = i + 1;
  }
  for (size_t i = 0; i < fields.size(); ++i) {
    const Type& value = sources[i] == 0 ? object.type.children[i] : site.operand_type(sources[i]);
    if (!IsStoredAlike(value, fields[i])) return std::nullopt;
  }
  return Binding{[sources](KernelCall& call) { UpdateObjects(call, sources); }, ObjectTraits(site)};
}

MaybeBinding BindField(const CallSite& site) {
  const std::optional<size_t> field = NamedField(site, 1);
  if (!field || !IsStoredAlike(site.operand_type(0).children[*field], site.type)) {
    return std::nullopt;
  }
  return Binding{[index = *field](KernelCall& call) {
                   const Vector& row = call.operands[0];
                   call.result = ColumnOf({row.column.fields[index], row.mask}, call);
                 },
                 {.mixes_forms = MixesForms(site) && HasForms(site.type)}};
}

}  // namespace
}  // namespace millrace::collection

void millrace::RegisterRowFunctions(FunctionRegistry& registry) {
  using namespace collection;
  registry.Add("ROW", 1, SIZE_MAX, BindRow);
  registry.Add("OBJECT_OF", 1, SIZE_MAX, BindObjectOf);
  registry.Add("OBJECT_UPDATE", 3, SIZE_MAX, BindObjectUpdate);
  registry.Add("ITEM", 2, BindField);
  registry.Add("DOT", 2, BindField);
}
