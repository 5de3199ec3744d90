// The functions of arrays that go by position. Each follows the class of its name in Flink's
// runtime.functions.scalar.
#include <algorithm>

#include "functions/collection/datums.h"
#include "functions/collection/families.h"
#include "functions/collection/forms.h"
#include "functions/text_buffer.h"

namespace millrace::collection {
namespace {

ElementForm FormOfResult(const KernelCall& call) { return ElementForm::Of(call.type.children[0]); }

bool KeepsType(const CallSite& site) {
  return site.type.id == TypeId::kArray && AreStoredAs(site, 0, 1, site.type);
}

// These give a new array, or the operand itself if nothing would change.
constexpr KernelTraits kNewOrSame{.java_objects = true, .mixes_forms = true};

template <bool kAtEnd>
void AddElement(KernelCall& call, RowForm row_form) {
  const Selection rows = call.BeginStrict(0b10);
  const ElementForm form = FormOfResult(call);
  const Reader<std::string_view> arrays(call.operands[0]);
  const DatumReader added(call.type.children[0], call.operands[1], rows, call.arena, row_form);
  DatumList list(call.arena);
  ForRows(call, rows, [&](uint32_t row) {
    list.Clear();
    if (!kAtEnd) list.Add(added(row));
    list.AddAll(form, ArrayView(arrays(row)));
    if (kAtEnd) list.Add(added(row));
    return list.Encode(form);
  });
}

template <bool kAtEnd>
MaybeBinding BindAddElement(const CallSite& site) {
  if (!KeepsType(site) || !AreStoredAs(site, 1, 2, site.type.children[0])) return std::nullopt;
  const RowForm form = RowFormOf(site.operands[1]);
  const auto kernel = [form](KernelCall& call) { AddElement<kAtEnd>(call, form); };
  return DeferUnsureRows(site, {kernel, NewArrayTraits(site.type)});
}

void Concatenate(KernelCall& call) {
  const ElementForm form = FormOfResult(call);
  DatumList list(call.arena);
  ForRows(call, call.BeginStrict(), [&](uint32_t row) {
    list.Clear();
    for (const Vector& operand : call.operands) {
      list.AddAll(form, ArrayView(Reader<std::string_view>(operand)(row)));
    }
    return list.Encode(form);
  });
}

MaybeBinding BindConcat(const CallSite& site) {
  if (!KeepsType(site) || !AreStoredAs(site, 1, site.operands.size(), site.type)) {
    return std::nullopt;
  }
  if (site.operands.size() == 1) return Binding::Identity();
  return Binding{Concatenate, NewArrayTraits(site.type)};
}

void Reverse(KernelCall& call) {
  const ElementForm form = FormOfResult(call);
  DatumList list(call.arena);
  ApplyToRows(call, [&](std::string_view array) {
    list.Clear();
    list.AddAll(form, ArrayView(array));
    std::ranges::reverse(list.items());
    return list.Encode(form);
  });
}

MaybeBinding BindReverse(const CallSite& site) {
  if (!KeepsType(site)) return std::nullopt;
  return Binding{Reverse, kNewOrSame};
}

// Positions begin at 1, and negative ones count from the end. An end of 0 acts as 1.
void Slice(KernelCall& call) {
  const ElementForm form = FormOfResult(call);
  const Reader<std::string_view> arrays(call.operands[0]);
  const Reader<int32_t> starts(call.operands[1]);
  const Reader<int32_t> ends(call.operands.back());
  DatumList list(call.arena);
  ForRows(call, call.BeginStrict(), [&](uint32_t row) {
    const ArrayView array(arrays(row));
    const int64_t size = array.size();
    const auto from_start = [size](int64_t at) { return at < 0 ? at + size + 1 : at; };
    const int64_t start = std::max<int64_t>(from_start(starts(row)), 1);
    int64_t end = call.operands.size() == 3 ? from_start(ends(row)) : size;
    end = std::min(end == 0 ? 1 : end, size);
    if (start == 1 && end == size) return arrays(row);
    list.Clear();
    for (int64_t at = start; at <= end; ++at) list.Add(array.Get(form, at - 1));
    return list.Encode(form);
  });
}

MaybeBinding BindSlice(const CallSite& site) {
  if (!KeepsType(site) || !AreStoredAs(site, 1, site.operands.size(), Type::Of(TypeId::kInt))) {
    return std::nullopt;
  }
  return Binding{Slice, kNewOrSame};
}

// NULLs are skipped, unless there is a replacement for them.
std::string_view Join(KernelCall& call, ArrayView array, std::string_view delimiter,
                      const std::string_view* replacement) {
  const bool has_null = array.HasNull();
  const auto for_pieces = [&](auto take) {
    for (uint32_t i = 0; i < array.size(); ++i) {
      if (!has_null || !array.IsNull(i)) {
        take(array.Bytes(i));
      } else if (replacement != nullptr) {
        take(*replacement);
      }
    }
  };
  size_t size = 0;
  for_pieces([&](std::string_view piece) { size += piece.size() + delimiter.size(); });
  if (size <= delimiter.size()) return "";
  size -= delimiter.size();
  char* text = call.AllocateLarge(size);
  char* end = text;
  bool is_first = true;
  for_pieces([&](std::string_view piece) {
    if (!std::exchange(is_first, false)) end = PutText(delimiter, end);
    end = PutText(piece, end);
  });
  return {text, size};
}

void JoinRows(KernelCall& call) {
  const Reader<std::string_view> arrays(call.operands[0]);
  const Reader<std::string_view> delimiters(call.operands[1]);
  const Reader<std::string_view> replacements(call.operands.back());
  ForRows(call, call.BeginStrict(), [&](uint32_t row) {
    const std::string_view replacement = replacements(row);
    return Join(call, ArrayView(arrays(row)), delimiters(row),
                call.operands.size() == 3 ? &replacement : nullptr);
  });
}

MaybeBinding BindJoin(const CallSite& site) {
  const Type& array = site.operand_type(0);
  if (array.id != TypeId::kArray || !array.children[0].is_text() ||
      !AreStoredAs(site, 1, site.operands.size(), array.children[0])) {
    return std::nullopt;
  }
  return Binding{JoinRows};
}

}  // namespace
}  // namespace millrace::collection

void millrace::RegisterArrayEditing(FunctionRegistry& registry) {
  using namespace collection;
  registry.Add("ARRAY_APPEND", 2, BindAddElement<true>);
  registry.Add("ARRAY_PREPEND", 2, BindAddElement<false>);
  registry.Add("ARRAY_CONCAT", 1, SIZE_MAX, BindConcat);
  registry.Add("ARRAY_REVERSE", 1, BindReverse);
  registry.Add("ARRAY_SLICE", 2, 3, BindSlice);
  registry.Add("ARRAY_JOIN", 2, 3, BindJoin);
}
