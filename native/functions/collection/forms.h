// Flink holds an array, a map or a row as bytes or as Java objects, and compares the two forms
// differently. Column::java_objects tells them apart where a value is all of one form. Most
// functions here put bytes into an object, though. A kernel that gets such a value defers those
// rare rows whose result depends on its form.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/row_codec.h"
#include "core/type.h"
#include "functions/kernel.h"

namespace millrace::collection {

enum class Form : uint8_t { kBinary, kObjects, kUnknown };

inline bool HasParts(const Type& type) { return !type.children.empty(); }
inline bool HasForms(const Type& type) { return type.is_text() || HasParts(type); }

// Whether the bytes of a value of one type are those of the same value of the other.
bool IsStoredAlike(const Type& from, const Type& to);
// Whether Flink compares two values part by part. Follows PlannerTypeUtils.isInteroperable.
bool IsInteroperable(const Type& left, const Type& right);
// Whether the operands from `first` to before `end` are all stored like `type`.
bool AreStoredAs(const CallSite& site, size_t first, size_t end, const Type& type);

// Whether an operand with parts has a form that its column does not tell.
bool MixesForms(const CallSite& site);
// The form that the operands share. `mixed` is what MixesForms said.
Form FormOfOperands(const KernelCall& call, bool mixed);

// ROW and CAST reserve room for a wide NULL, and an array keeps the bytes of a row. This is the
// form in which to write an operand that is a row.
RowForm RowFormOf(const CallSite::Operand& operand);
// Makes a kernel that does so defer the rows for which that form may be wrong.
MaybeBinding DeferUnsureRows(const CallSite& site, Binding binding);

// For a function that puts its operands' elements into a new GenericArrayData.
KernelTraits NewArrayTraits(const Type& array);

}  // namespace millrace::collection
