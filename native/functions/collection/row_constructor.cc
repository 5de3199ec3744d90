// ROW(...). Flink counterpart: ScalarOperatorGens.generateRow, which writes a binary row.
#include "functions/cast/casts.h"
#include "functions/collection/families.h"

namespace millrace {
namespace {

// A binary row has no Java strings, and no nanoseconds in a compact timestamp.
void KeepWhatIsStored(const Type& type, Column& column) {
  column.java_objects = false;
  if (!type.stores_nanos()) column.nanos = nullptr;
}

void ConstructRows(KernelCall& call) {
  const std::vector<Type>& types = call.type.children;
  // For a NULL in a NOT NULL field, Flink writes a default or throws.
  const Selection rows =
      KeepRows(call.rows, call.arena.Allocate<uint32_t>(call.rows.size()), [&](uint32_t row) {
        for (size_t i = 0; i < types.size(); ++i) {
          if (types[i].nullable || !call.operands[i].IsNull(row)) continue;
          call.Defer(row);
          return false;
        }
        return true;
      });
  call.result = Column::Allocate(call.type, 0, call.arena);
  for (size_t i = 0; i < types.size(); ++i) {
    ColumnAssembler field(types[i], call.size(), call.arena);
    field.Copy(call.operands[i], rows, rows);
    KeepWhatIsStored(types[i], call.result.fields[i] = field.column());
  }
}

MaybeBinding BindRow(const CallSite& site) {
  const std::vector<Type>& fields = site.type.children;
  if (site.type.id != TypeId::kRow || fields.size() != site.operands.size()) return std::nullopt;
  bool has_not_null = false;
  for (size_t i = 0; i < fields.size(); ++i) {
    if (fields[i].id == TypeId::kRow || !NeedsNoCast(site.operand_type(i), fields[i])) {
      return std::nullopt;
    }
    has_not_null = has_not_null || (!fields[i].nullable && site.literal(i) == nullptr);
  }
  return Binding{ConstructRows, {.can_fail = has_not_null, .can_defer = has_not_null}};
}

}  // namespace

void RegisterRowConstructor(FunctionRegistry& registry) {
  registry.Add("ROW", 1, SIZE_MAX, BindRow);
}

}  // namespace millrace
