#include "functions/collection/forms.h"

#include <algorithm>

namespace millrace::collection {
namespace {

bool AreStrings(const Type& a, const Type& b) {
  return (a.is_text() && b.is_text()) || (a.is_binary() && b.is_binary());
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

// A cast that rewrites the row drops ROW's mark, and one that passes it on keeps it.
RowForm RowFormOf(const CallSite::Operand& operand) {
  return operand.mixes_forms && operand.contains("ROW") ? RowForm::kKey : RowForm::kStored;
}

KernelTraits NewArrayTraits(const Type& array) {
  return {.java_objects = true, .mixes_forms = HasForms(array.children[0])};
}

}  // namespace millrace::collection
