#include "functions/cast/part_cast.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "core/binary_collections.h"
#include "core/demand.h"
#include "core/map_types.h"
#include "core/row_codec.h"
#include "functions/room.h"

namespace millrace {
namespace {

// Flink looks for a part's cast as if it were NOT NULL.
Type Present(Type type) {
  type.nullable = false;
  return type;
}

// The bytes of rows that were cast. Flink's writer reserves room for a wide NULL, as in a key.
Column EncodeCastRows(const Type& from, Type to, const Column& rows, uint32_t size, Arena& arena) {
  std::vector<Column> fields(rows.fields, rows.fields + rows.field_count);
  for (size_t i = 0; i < fields.size(); ++i) {
    Type& type = to.children[i];
    if (type.id != TypeId::kRow || NeedsNoCast(Present(from.children[i]), type)) continue;
    fields[i] = EncodeCastRows(from.children[i], type, fields[i], size, arena);
    type = Type::Of(TypeId::kRaw);
  }
  return {.values = EncodeRows(to, fields, size, RowForm::kKey, arena).data(),
          .nulls = rows.nulls,
          .layout = Layout::kBytes};
}

void Raise(Verdict& verdict, Verdict other) { verdict = std::max(verdict, other); }

}  // namespace

PartCast::PartCast(const Type& from, const Type& to, Binding cast, bool is_element)
    : from_(from),
      to_(to),
      cast_(std::move(cast)),
      null_is_failure_(CastParses(from, to)),
      defers_nulls_(is_element && !to.nullable) {}

std::optional<std::vector<PartCast>> PartCast::BindAll(const CastSite& site) {
  if (site.from.children.size() < site.to.children.size()) return std::nullopt;
  std::vector<PartCast> parts;
  for (size_t i = 0; i < site.to.children.size(); ++i) {
    const Type& from = site.from.children[i];
    const Type& to = site.to.children[i];
    if (from.id == TypeId::kNull) return std::nullopt;
    MaybeBinding cast = BindCast(Present(from), to, site.settings, site.on_failure);
    if (!cast) return std::nullopt;
    parts.push_back({from, to, std::move(*cast), site.from.id != TypeId::kRow});
  }
  if (site.from.id == TypeId::kMultiset && parts.size() == 1) {
    const Type& count = MultisetCountType();
    parts.push_back({count, count, Binding::Identity(), true});
  }
  return parts;
}

Binding PartCast::Compose(std::vector<PartCast> parts, std::function<void(KernelCall&, Parts)> body,
                          KernelTraits traits) {
  for (const PartCast& part : parts) {
    traits.can_fail = traits.can_fail || part.cast_.traits.can_fail || part.defers_nulls_;
    traits.can_defer = traits.can_defer || part.cast_.traits.can_defer || part.defers_nulls_;
  }
  auto kernel = [parts = std::move(parts), body = std::move(body)](KernelCall& call) {
    RunWithinRoom(call, [&] { body(call, parts); });
  };
  return {std::move(kernel), traits};
}

Vector PartCast::CastField(const Vector& field, Selection rows, Verdict* verdicts,
                           const KernelCall& call) const {
  const CastResult result = RunCast(cast_, to_, field, rows, call);
  for (const uint32_t row : result.deferred) verdicts[row] = Verdict::kDeferred;
  if (null_is_failure_ && result.values.column.nulls != nullptr) {
    for (const uint32_t row : rows) {
      if (result.values.IsNull(row) && !field.IsNull(row)) Raise(verdicts[row], Verdict::kNull);
    }
  }
  return result.values;
}

void PartCast::CastChunk(std::span<const ArrayElement> elements, const uint32_t* owners,
                         Verdict* verdicts, Datum* results, const KernelCall& call) const {
  const Selection all = AllRows(static_cast<uint32_t>(elements.size()));
  const Vector source{DecodeElements(from_, elements, Demand::Everything(), call.arena)};
  auto* own = call.arena.AllocateZeroed<Verdict>(all.size());
  Column values = CastField(source, all, own, call).column;
  if (null_is_failure_ || cast_.traits.can_defer) {
    bool has_gaps = false;
    for (const uint32_t i : all) {
      if (own[i] == Verdict::kCast) continue;
      Raise(verdicts[owners[i]], own[i]);
      has_gaps = has_gaps || own[i] == Verdict::kDeferred;
      own[i] = Verdict::kNull;
    }
    if (has_gaps) values = ApplyVerdicts(to_, {values}, all, own, call.arena);
  }
  if (to_.id == TypeId::kRow) {
    values = EncodeCastRows(from_, to_, values, static_cast<uint32_t>(all.size()), call.arena);
  }
  GetDatums(to_, values, {results, all.size()}, call.arena);
}

const Datum* PartCast::CastElements(const char* (*array_of)(const char*), Selection rows,
                                    Verdict* verdicts, const KernelCall& call) const {
  const Reader<std::string_view> wholes(call.operands[0]);
  size_t total = 0;
  for (const uint32_t row : rows) {
    const ArrayView array(array_of(wholes(row).data()));
    total += array.size();
    if (defers_nulls_ && array.HasNull()) verdicts[row] = Verdict::kDeferred;
  }
  SpendRoomOnElements(call, total);
  auto* const results = call.arena.Allocate<Datum>(total);
  Datum* next = results;
  if (cast_.is_identity()) {
    const ElementForm form = ElementForm::Of(from_);
    for (const uint32_t row : rows) {
      const ArrayView array(array_of(wholes(row).data()));
      array.GetAll(form, next);
      next += array.size();
    }
    return results;
  }

  const size_t room = std::min<size_t>(total, kMaxBatchRows);
  auto* elements = call.arena.Allocate<ArrayElement>(room);
  auto* owners = call.arena.Allocate<uint32_t>(room);
  size_t count = 0;
  for (const uint32_t row : rows) {
    const char* array = array_of(wholes(row).data());
    for (uint32_t i = 0, size = ArraySize(array); i < size; ++i) {
      if (count == room) {
        CastChunk({elements, count}, owners, verdicts, next, call);
        next += std::exchange(count, 0);
        call.host.CheckCancelled();
      }
      elements[count] = {array, i};
      owners[count++] = row;
    }
  }
  if (count > 0) CastChunk({elements, count}, owners, verdicts, next, call);
  return results;
}

Column ApplyVerdicts(const Type& type, const Vector& values, Selection rows,
                     const Verdict* verdicts, Arena& arena) {
  ColumnAssembler copy(type, rows.back() + 1, arena);
  auto* room = arena.Allocate<uint32_t>(rows.size());
  const auto take = [&](const Vector& source, Verdict verdict) {
    const Selection taken =
        KeepRows(rows, room, [=](uint32_t i) { return verdicts[i] == verdict; });
    copy.Copy(source, taken, taken);
  };
  take(values, Verdict::kCast);
  take(Vector::Scalar(Column::Absent(type, arena)), Verdict::kNull);
  return copy.column();
}

}  // namespace millrace
