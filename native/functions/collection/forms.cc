#include "functions/collection/forms.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace millrace::collection {
namespace {

bool AreStrings(const Type& a, const Type& b) {
  return (a.is_text() && b.is_text()) || (a.is_binary() && b.is_binary());
}

// An operand's position, and then those of fields.
using Path = std::vector<size_t>;

void FindWideFields(const Type& row, const Path& path, bool only_nested, std::vector<Path>& found) {
  if (row.id != TypeId::kRow) return;
  for (size_t i = 0; i < row.children.size(); ++i) {
    const Type& field = row.children[i];
    Path longer = path;
    longer.push_back(i);
    FindWideFields(field, longer, false, found);
    const bool is_wide = field.stores_nanos() || field.layout() == Layout::kBits128;
    if (is_wide && !only_nested) found.push_back(std::move(longer));
  }
}

bool IsNullInARow(const KernelCall& call, const Path& path, uint32_t row) {
  Vector part = call.operands[path[0]];
  for (size_t i = 1; i < path.size(); ++i) {
    if (part.IsNull(row)) return false;
    part = {part.column.fields[path[i]], part.mask};
  }
  return part.IsNull(row);
}

}  // namespace

bool IsStoredAlike(const Type& from, const Type& to) {
  if (AreStrings(from, to)) return true;
  return from.id == to.id && from.id != TypeId::kNull && from.layout() == to.layout() &&
         from.stores_nanos() == to.stores_nanos() &&
         (from.id != TypeId::kDecimal || from.scale == to.scale) &&
         std::ranges::equal(from.children, to.children, IsStoredAlike);
}

bool IsInteroperable(const Type& left, const Type& right) {
  if (AreStrings(left, right)) return true;
  return left.id == right.id && left.id != TypeId::kNull && left.precision == right.precision &&
         left.scale == right.scale &&
         std::ranges::equal(left.children, right.children, IsInteroperable);
}

bool AreStoredAs(const CallSite& site, size_t first, size_t end, const Type& type) {
  for (size_t i = first; i < end; ++i) {
    if (!IsStoredAlike(site.operand_type(i), type)) return false;
  }
  return true;
}

bool MixesForms(const CallSite& site) {
  return std::ranges::any_of(site.operands, [](const CallSite::Operand& operand) {
    return operand.mixes_forms && HasParts(operand.type);
  });
}

Form FormOfOperands(const KernelCall& call, bool mixed) {
  bool objects = false;
  bool binary = false;
  for (const Vector& operand : call.operands) {
    mixed = mixed || operand.column.layout == Layout::kFields;
    if (operand.column.layout != Layout::kBytes) continue;
    (operand.column.java_objects ? objects : binary) = true;
  }
  if (mixed || (objects && binary)) return Form::kUnknown;
  return objects ? Form::kObjects : Form::kBinary;
}

RowForm RowFormOf(const CallSite::Operand& operand) {
  return operand.call == "ROW" ? RowForm::kKey : RowForm::kStored;
}

MaybeBinding DeferUnsureRows(const CallSite& site, Binding binding) {
  std::vector<Path> unsure;
  for (size_t i = 0; i < site.operands.size(); ++i) {
    const CallSite::Operand& operand = site.operands[i];
    if (operand.mixes_forms) FindWideFields(operand.type, {i}, operand.call == "ROW", unsure);
  }
  if (unsure.empty()) return binding;
  if (!std::ranges::all_of(site.operands, &CallSite::Operand::repeatable)) return std::nullopt;
  binding.traits.can_defer = true;
  binding.kernel = [unsure, kernel = std::move(binding.kernel)](KernelCall& call) {
    kernel(call);
    for (const uint32_t row : call.rows) {
      const auto is_null = [&](const Path& path) { return IsNullInARow(call, path, row); };
      if (std::ranges::any_of(unsure, is_null)) call.Defer(row);
    }
  };
  return binding;
}

KernelTraits NewArrayTraits(const Type& array) {
  return {.java_objects = true, .mixes_forms = HasForms(array.children[0])};
}

}  // namespace millrace::collection
