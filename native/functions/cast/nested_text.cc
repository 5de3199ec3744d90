// Arrays, maps, multisets and rows as text: [1, NULL], {a=1}, (1, 2), and (x=1, y=2) if structured.
#include <string>
#include <string_view>
#include <utility>

#include "core/map_types.h"
#include "functions/cast/part_cast.h"
#include "functions/cast/rules.h"
#include "functions/text.h"
#include "functions/text_buffer.h"

namespace millrace {
namespace {

using Parts = PartCast::Parts;

// Flink decodes each part. As they are set apart by ASCII, decoding the whole gives the same.
void Finish(KernelCall& call, uint32_t row, Verdict verdict, TextBuffer& buffer) {
  const std::string_view text = RepairUtf8(buffer.Finish(), call.arena);
  if (Settle(call, row, verdict)) call.result.data<std::string_view>()[row] = text;
}

void PrintCollections(KernelCall& call, Parts parts, std::string_view null) {
  const Selection rows = call.BeginStrict();
  auto* verdicts = call.arena.AllocateZeroed<Verdict>(call.size());
  const bool is_map = parts.size() == 2;
  const auto first_array = is_map ? KeyArray : WholeArray;
  const Datum* keys = parts[0].CastElements(first_array, rows, verdicts, call);
  const Datum* values = is_map ? parts[1].CastElements(ValueArray, rows, verdicts, call) : nullptr;

  const Reader<std::string_view> wholes(call.operands[0]);
  TextBuffer buffer(call.arena);
  const auto append = [&](const Datum& text) { buffer.Append(text.is_null ? null : text.bytes()); };
  for (const uint32_t row : rows) {
    buffer.Append(is_map ? '{' : '[');
    for (uint32_t i = 0, size = ArraySize(first_array(wholes(row).data())); i < size; ++i) {
      if (i > 0) buffer.Append(", ");
      append(*keys++);
      if (!is_map) continue;
      buffer.Append('=');
      append(*values++);
    }
    buffer.Append(is_map ? '}' : ']');
    Finish(call, row, verdicts[row], buffer);
  }
}

// `prefixes` has what comes before each field.
void PrintRows(KernelCall& call, Parts parts, const std::vector<std::string>& prefixes,
               std::string_view null) {
  const Selection rows = call.BeginStrict();
  if (rows.empty()) return;
  auto* verdicts = call.arena.AllocateZeroed<Verdict>(call.size());
  const Vector& whole = call.operands[0];
  std::vector<Reader<std::optional<std::string_view>>> fields;
  fields.reserve(parts.size());
  for (size_t i = 0; i < parts.size(); ++i) {
    fields.emplace_back(
        parts[i].CastField({whole.column.fields[i], whole.mask}, rows, verdicts, call));
  }
  TextBuffer buffer(call.arena);
  for (const uint32_t row : rows) {
    buffer.Append('(');
    for (size_t i = 0; i < fields.size() && verdicts[row] == Verdict::kCast; ++i) {
      buffer.Append(prefixes[i]);
      buffer.Append(fields[i](row).value_or(null));
    }
    buffer.Append(')');
    Finish(call, row, verdicts[row], buffer);
  }
}

}  // namespace

MaybeBinding BindNestedPrinter(const Type& from, const Settings& settings) {
  if (from.children.empty() && from.id != TypeId::kRow) return std::nullopt;
  Type source = from;
  if (from.id == TypeId::kMultiset) source.children.push_back(MultisetCountType());
  Type texts = source;
  for (Type& child : texts.children) child = Type::Of(TypeId::kVarchar, kUnboundedLength);
  auto parts = PartCast::BindAll({source, texts, settings, OnCastFailure::kThrow});
  if (!parts) return std::nullopt;

  const std::string_view null = settings.legacy_cast ? "null" : "NULL";
  if (from.id != TypeId::kRow) {
    const auto print = [null](KernelCall& call, Parts all) { PrintCollections(call, all, null); };
    return PartCast::Compose(std::move(*parts), print, {});
  }
  std::vector<std::string> prefixes(parts->size());
  for (size_t i = 0; i < prefixes.size(); ++i) {
    if (i > 0) prefixes[i] = settings.legacy_cast && !from.structured ? "," : ", ";
    if (from.structured) prefixes[i] += from.names.at(i) + '=';
  }
  auto print = [prefixes = std::move(prefixes), null](KernelCall& call, Parts all) {
    PrintRows(call, all, prefixes, null);
  };
  return PartCast::Compose(std::move(*parts), std::move(print), {});
}

}  // namespace millrace
