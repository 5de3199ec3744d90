#include "formats/records/record_assembler.h"

#include <algorithm>
#include <new>

namespace millrace {
namespace {

struct RowRange {
  uint32_t size() const { return end - first; }

  uint32_t first = 0;
  uint32_t end = 0;
};

// Stands for the key of a table that has none, and for a tombstone's value.
constexpr RowRange kOneRow = {.first = 0, .end = 1};

// Walks over the rows of consecutive messages.
class MessageCursor {
 public:
  MessageCursor(const RecordAssembler::Decoded& decoded, uint32_t position) {
    if (decoded.result == nullptr) return;
    origins_ = {decoded.result->origins, decoded.result->batch.size};
    message_ = position - decoded.first;
    message_count_ = decoded.result->consumed;
    row_ = static_cast<uint32_t>(std::ranges::lower_bound(origins_, message_) - origins_.begin());
  }

  bool at_end() const { return message_ >= message_count_; }

  RowRange Next() {
    const uint32_t first = row_;
    while (row_ < origins_.size() && origins_[row_] == message_) ++row_;
    ++message_;
    return {.first = first, .end = row_};
  }

 private:
  std::span<const uint32_t> origins_;
  uint32_t message_ = 0;
  uint32_t message_count_ = 0;
  uint32_t row_ = 0;
};

// Row by row, the key's column at a tombstone and otherwise the value's.
struct TombstoneMerge {
  // NOLINTNEXTLINE(misc-no-recursion): the recursion follows the type, whose depth is bounded.
  Column Of(const Column& key, const Column& value) const {
    if (value.is_absent()) return value;
    Column merged = value;
    merged.java_objects = value.java_objects && (key.is_absent() || key.java_objects);
    merged.nulls =
        NullsIfAny(Choose<uint8_t>(key.nulls, value.nulls), static_cast<uint32_t>(key_rows.size()));
    if (key.nanos != nullptr || value.nanos != nullptr) {
      merged.nanos = Choose<int32_t>(key.nanos, value.nanos);
    }
    if (value.layout != Layout::kFields) {
      WithBits(value.layout,
               [&]<typename Bits>() { merged.values = Choose<Bits>(key.values, value.values); });
      return merged;
    }
    merged.fields = arena.Allocate<Column>(value.field_count);
    for (uint32_t i = 0; i < value.field_count; ++i) {
      const Column& field = value.fields[i];
      new (&merged.fields[i])
          Column(Of(key.is_absent() ? Column::Absent(field.layout) : key.fields[i], field));
    }
    return merged;
  }

  // An array that is nullptr stands for zeros.
  template <typename T>
  T* Choose(const void* key, const void* value) const {
    T* chosen = arena.Allocate<T>(key_rows.size());
    for (size_t row = 0; row < key_rows.size(); ++row) {
      const bool deleted = tombstones[row] != 0;
      const T* from = static_cast<const T*>(deleted ? key : value);
      chosen[row] = from == nullptr ? T{} : from[deleted ? key_rows[row] : value_rows[row]];
    }
    return chosen;
  }

  const uint8_t* tombstones;
  Selection key_rows;
  Selection value_rows;
  Arena& arena;
};

}  // namespace

void RecordAssembler::Picks::Finish(uint32_t size) {
  rows = {buffer.data(), size};
  uint32_t gaps = 0;
  for (uint32_t row = 1; row < size; ++row) gaps |= rows[row] - rows[0] - row;
  consecutive = gaps == 0;
}

Column RecordAssembler::Picks::From(const Column& column, Arena& arena) const {
  return consecutive ? column.Slice(rows[0], arena) : column.Gather(rows, arena);
}

RecordAssembler::RecordAssembler(const Json& config)
    : type_(Type::FromJson(config["type"])),
      batch_size_(config["batchSize"].AsInt()),
      key_fields_(config["keyFields"].AsInts()),
      value_fields_(config["valueFields"].AsInts()),
      metadata_fields_(config["metadataFields"].AsInts()) {}

const RecordAssembler::Result& RecordAssembler::Assemble(const Records& records, uint32_t first,
                                                         Decoded keys, Decoded values) {
  arena_.Reset();
  result_ = {
      .batch = {}, .row_ends = row_ends_.data(), .end = PairRows(records, first, keys, values)};
  if (size_ == 0) return result_;
  key_rows_.Finish(size_);
  value_rows_.Finish(size_);
  records_.Finish(size_);

  const std::span columns(arena_.Allocate<Column>(type_.children.size()), type_.children.size());
  for (size_t i = 0; i < columns.size(); ++i) {
    new (&columns[i]) Column(MakeColumn(i, records, keys, values));
  }
  timestamps_ = records_.From(
      {.values = const_cast<int64_t*>(records.timestamps.data()), .layout = Layout::kBits64},
      arena_);
  result_.batch = Batch::Of(columns, size_);
  result_.batch.kinds = MakeKinds(values.result->batch);
  result_.batch.timestamps = &timestamps_;
  return result_;
}

uint32_t RecordAssembler::PairRows(const Records& records, uint32_t first, Decoded keys,
                                   Decoded values) {
  const bool keyed = keys.result != nullptr;
  MessageCursor key_cursor(keys, first);
  MessageCursor value_cursor(values, records.value_positions[first]);
  uint32_t size = 0;
  bool has_tombstones = false;
  uint32_t record = first;
  for (; record < records.timestamps.size() && size < batch_size_; ++record) {
    const bool tombstone = records.value_positions[record] == records.value_positions[record + 1];
    if ((keyed && key_cursor.at_end()) || (!tombstone && value_cursor.at_end())) break;
    const RowRange key = keyed ? key_cursor.Next() : kOneRow;
    const RowRange value = tombstone ? kOneRow : value_cursor.Next();
    if (key.size() * value.size() > kMaxBatchRows - size) break;
    for (uint32_t value_row = value.first; value_row < value.end; ++value_row) {
      for (uint32_t key_row = key.first; key_row < key.end; ++key_row) {
        key_rows_.buffer[size] = key_row;
        value_rows_.buffer[size] = value_row;
        records_.buffer[size] = record;
        tombstones_[size++] = tombstone ? 1 : 0;
      }
    }
    has_tombstones |= tombstone;
    row_ends_[record] = size;
  }
  size_ = size;
  has_tombstones_ = has_tombstones;
  return record;
}

Column RecordAssembler::MakeColumn(size_t column, const Records& records, Decoded keys,
                                   Decoded values) {
  const Type& type = type_.children[column];
  const int key = key_fields_[column];
  if (const int field = value_fields_[column]; field >= 0) {
    const Column& value = values.result->batch.columns[field];
    if (!has_tombstones_) return value_rows_.From(value, arena_);
    const TombstoneMerge merge{.tombstones = tombstones_.data(),
                               .key_rows = key_rows_.rows,
                               .value_rows = value_rows_.rows,
                               .arena = arena_};
    return merge.Of(key >= 0 ? keys.result->batch.columns[key] : Column::Absent(type.layout()),
                    value);
  }
  if (key >= 0) return key_rows_.From(keys.result->batch.columns[key], arena_);
  if (const int field = metadata_fields_[column]; field >= 0 && records.metadata != nullptr) {
    return records_.From(records.metadata->columns[field], arena_);
  }
  return Column::Absent(type, arena_);
}

const RowKind* RecordAssembler::MakeKinds(const Batch& values) {
  if (!has_tombstones_) return GatherKinds(values, value_rows_.rows, arena_);
  auto* kinds = arena_.Allocate<RowKind>(size_);
  for (uint32_t row = 0; row < size_; ++row) {
    kinds[row] = tombstones_[row] != 0 ? RowKind::kDelete : values.kind(value_rows_.rows[row]);
  }
  return kinds;
}

}  // namespace millrace
