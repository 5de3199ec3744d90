#include "core/row_codec.h"

#include <algorithm>
#include <cstring>
#include <limits>
#include <new>

#include "core/big_endian.h"
#include "core/binary_collections.h"
#include "core/errors.h"

namespace millrace {
namespace {

constexpr size_t kMaxInlineBytes = 7;
constexpr size_t kMaxRowSize = std::numeric_limits<int32_t>::max();

uint64_t OffsetAndSize(size_t offset, uint64_t size) { return uint64_t{offset} << 32 | size; }

// The room that each value of this type takes behind the slots, where that is constant.
size_t ReservedSize(const Type& type) {
  if (type.stores_nanos()) return 8;
  return type.layout() == Layout::kBits128 ? 16 : 0;
}

// Values shorter than this lie in their slot.
size_t InlineLimit(const Type& type) {
  return type.is_text() || type.is_binary() ? kMaxInlineBytes + 1 : 0;
}

// Encodes a field at a time: sizes first, then the values into zeroed rows.
class RowEncoder {
 public:
  RowEncoder(const Type& row_type, uint32_t size, RowForm form, Arena& arena)
      : types_(row_type.children), shape_(types_.size()), size_(size), form_(form), arena_(arena) {}

  std::span<std::string_view> Encode(std::span<const Column> columns) {
    MILLRACE_CHECK(columns.size() == types_.size(), "a row does not have its type's arity");
    auto* flat = arena_.Allocate<Column>(columns.size());
    ends_ = arena_.Allocate<size_t>(size_);
    std::fill_n(ends_, size_, shape_.fixed_size);
    for (size_t field = 0; field < columns.size(); ++field) {
      new (&flat[field]) Column(Flatten(types_[field], columns[field]));
      Measure(types_[field], flat[field]);
    }
    const std::span<std::string_view> encoded = Place();
    for (size_t field = 0; field < columns.size(); ++field) Write(field, flat[field]);
    return encoded;
  }

 private:
  // A nested row is written like any other bytes.
  Column Flatten(const Type& type, const Column& column) {
    MILLRACE_CHECK(column.layout == type.layout(), "a column does not have its type's layout");
    if (column.layout != Layout::kFields) return column;
    return {.values = EncodeRows(type, column.children(), size_, RowForm::kStored, arena_).data(),
            .nulls = column.nulls,
            .layout = Layout::kBytes};
  }

  void Measure(const Type& type, const Column& column) {
    if (column.layout == Layout::kBytes) {
      const auto* values = column.data<std::string_view>();
      const size_t inline_limit = InlineLimit(type);
      for (uint32_t row = 0; row < size_; ++row) {
        if (column.IsNull(row) || values[row].size() < inline_limit) continue;
        ends_[row] += RoundUp(values[row].size(), 8);
      }
    } else if (const size_t reserved = ReservedSize(type); reserved != 0) {
      for (uint32_t row = 0; row < size_; ++row) {
        if (form_ == RowForm::kKey || !column.IsNull(row)) ends_[row] += reserved;
      }
    }
  }

  std::span<std::string_view> Place() {
    size_t total = 0;
    for (uint32_t row = 0; row < size_; ++row) {
      if (ends_[row] > kMaxRowSize) {
        throw UserError("java.lang.IllegalStateException", "A row exceeds the limit of 2 GiB.");
      }
      total += ends_[row];
    }
    char* next = reinterpret_cast<char*>(arena_.AllocateZeroed<uint64_t>(total / 8));
    rows_ = arena_.Allocate<char*>(size_);
    auto* encoded = arena_.Allocate<std::string_view>(size_);
    for (uint32_t row = 0; row < size_; ++row) {
      rows_[row] = next;
      encoded[row] = {next, ends_[row]};
      next += ends_[row];
      ends_[row] = shape_.fixed_size;
    }
    return {encoded, size_};
  }

  // Sets the null bits, and fills the other rows' slots with what `slot_value` returns.
  template <typename SlotValue>
  void WriteSlots(size_t field, const Column& column, SlotValue slot_value) {
    const size_t slot = shape_.slot(field);
    const size_t null_room = form_ == RowForm::kKey ? ReservedSize(types_[field]) : 0;
    char* const* rows = rows_;
    const uint8_t* nulls = column.nulls;
    for (uint32_t row = 0, size = size_; row < size; ++row) {
      if (nulls == nullptr || nulls[row] == 0) [[likely]] {
        Store<uint64_t>(rows[row] + slot, slot_value(row));
        continue;
      }
      RowShape::SetNull(rows[row], field);
      if (null_room != 0) Store(rows[row] + slot, OffsetAndSize(Append(row, null_room), 0));
    }
  }

  template <typename Bits>
  void WriteFixed(size_t field, const Column& column) {
    WriteSlots(field, column, [values = column.data<Bits>()](uint32_t row) { return values[row]; });
  }

  // Claims room behind the row's slots, and returns its offset.
  size_t Append(uint32_t row, size_t size) {
    const size_t offset = ends_[row];
    ends_[row] += size;
    return offset;
  }

  uint64_t WriteBytes(uint32_t row, std::string_view value, size_t inline_limit) {
    if (value.size() < inline_limit) {
      uint64_t word = (0x80 | uint64_t{value.size()}) << 56;
      for (size_t i = 0; i < value.size(); ++i) {
        word |= uint64_t{static_cast<uint8_t>(value[i])} << (8 * i);
      }
      return word;
    }
    const size_t offset = Append(row, RoundUp(value.size(), 8));
    CopyBytes(rows_[row] + offset, value.data(), value.size());
    return OffsetAndSize(offset, value.size());
  }

  void Write(size_t field, const Column& column) {
    switch (column.layout) {
      case Layout::kBits8:
        return WriteFixed<uint8_t>(field, column);
      case Layout::kBits16:
        return WriteFixed<uint16_t>(field, column);
      case Layout::kBits32:
        return WriteFixed<uint32_t>(field, column);
      case Layout::kBits64:
        if (!types_[field].stores_nanos()) return WriteFixed<uint64_t>(field, column);
        return WriteSlots(field, column, [&](uint32_t row) {
          const size_t offset = Append(row, 8);
          Store(rows_[row] + offset, column.data<int64_t>()[row]);
          return OffsetAndSize(offset, column.Nanos(row));
        });
      case Layout::kBits128:
        return WriteSlots(field, column, [&](uint32_t row) {
          const size_t offset = Append(row, 16);
          return OffsetAndSize(offset,
                               WriteUnscaled(column.data<Int128>()[row], rows_[row] + offset));
        });
      case Layout::kBytes:
      case Layout::kFields:
        return WriteSlots(field, column, [&, limit = InlineLimit(types_[field])](uint32_t row) {
          return WriteBytes(row, column.data<std::string_view>()[row], limit);
        });
    }
  }

  const std::vector<Type>& types_;
  const RowShape shape_;
  const uint32_t size_;
  const RowForm form_;
  Arena& arena_;
  char** rows_ = nullptr;
  size_t* ends_ = nullptr;  // Of each row so far.
};

class RowDecoder {
 public:
  RowDecoder(const Type& row_type, std::span<const char* const> rows, Arena& arena)
      : types_(row_type.children), shape_(types_.size()), arena_(arena), size_(rows.size()) {
    // Missing rows become a row of NULLs, and the headers are merged: a field whose bit is clear
    // there needs no check per row.
    const size_t header_words = shape_.header_size / 8;
    auto* null_row = arena.AllocateZeroed<uint64_t>(shape_.fixed_size / 8);
    std::memset(null_row, 0xFF, shape_.header_size);
    rows_ = arena.Allocate<const char*>(size_);
    for (size_t i = 0; i < size_; ++i) {
      rows_[i] = rows[i] != nullptr ? rows[i] : reinterpret_cast<const char*>(null_row);
    }
    auto* merged = arena.Allocate<uint64_t>(header_words);
    for (size_t word = 0; word < header_words; ++word) {
      uint64_t bits = 0;
      for (size_t i = 0; i < size_; ++i) bits |= Load<uint64_t>(rows_[i] + 8 * word);
      merged[word] = bits;
    }
    merged_header_ = reinterpret_cast<const char*>(merged);
  }

  Column Decode(size_t field, const Demand& demand) {
    const Type& type = types_[field];
    if (demand.is_nothing()) return Column::Absent(type, arena_);
    Column column{.nulls = ReadNulls(field), .layout = type.layout()};
    ReadValues(type, shape_.slot(field), demand, column);
    return column;
  }

 private:
  // An array of what `read` gives for each row.
  template <typename T, typename Read>
  T* Map(Read read) {
    T* __restrict values = arena_.Allocate<T>(size_);
    const char* const* rows = rows_;
    for (size_t i = 0, size = size_; i < size; ++i) values[i] = read(rows[i]);
    return values;
  }

  template <typename Bits>
  Bits* ReadFixed(size_t slot) {
    return Map<Bits>([slot](const char* row) { return Load<Bits>(row + slot); });
  }

  uint8_t* ReadNulls(size_t field) {
    if (!RowShape::IsNull(merged_header_, field)) return nullptr;
    return Map<uint8_t>([field](const char* row) { return RowShape::IsNull(row, field); });
  }

  // The slot of a NULL points at the row's start or at zeros, so it is read like any other.
  void ReadValues(const Type& type, size_t slot, const Demand& demand, Column& column) {
    switch (column.layout) {
      case Layout::kBits8:
        column.values = ReadFixed<uint8_t>(slot);
        return;
      case Layout::kBits16:
        column.values = ReadFixed<uint16_t>(slot);
        return;
      case Layout::kBits32:
        column.values = ReadFixed<uint32_t>(slot);
        return;
      case Layout::kBits64:
        if (!type.stores_nanos()) {
          column.values = ReadFixed<uint64_t>(slot);
          return;
        }
        column.nanos = ReadFixed<int32_t>(slot);
        column.values = Map<int64_t>([slot](const char* row) {
          return Load<int64_t>(row + Load<uint32_t>(row + slot + 4));
        });
        return;
      case Layout::kBits128:
        column.values =
            Map<Int128>([slot](const char* row) { return ReadWideDecimalField(row, slot); });
        return;
      case Layout::kBytes:
        column.values =
            Map<std::string_view>([slot](const char* row) { return ReadBytesField(row, slot); });
        return;
      case Layout::kFields:
        const char** nested = Map<const char*>([slot](const char* row) {
          const std::string_view bytes = ReadBytesField(row, slot);
          return bytes.empty() ? nullptr : bytes.data();
        });
        column.fields = DecodeRows(type, {nested, size_}, demand, arena_).data();
        column.field_count = static_cast<uint32_t>(type.children.size());
        return;
    }
  }

  const std::vector<Type>& types_;
  const RowShape shape_;
  Arena& arena_;
  const size_t size_;
  const char** rows_;
  const char* merged_header_;
};

}  // namespace

Int128 ReadWideDecimalField(const char* row, size_t slot) {
  return ReadSignedBigEndian<Int128>(ReadBytesField(row, slot));
}

std::span<std::string_view> EncodeRows(const Type& row_type, std::span<const Column> columns,
                                       uint32_t size, RowForm form, Arena& arena) {
  return RowEncoder(row_type, size, form, arena).Encode(columns);
}

std::span<Column> DecodeRows(const Type& row_type, std::span<const char* const> rows,
                             const Demand& demand, Arena& arena) {
  RowDecoder decoder(row_type, rows, arena);
  const size_t arity = row_type.children.size();
  auto* columns = arena.Allocate<Column>(arity);
  for (size_t field = 0; field < arity; ++field) {
    new (&columns[field]) Column(decoder.Decode(field, demand.field(field)));
  }
  return {columns, arity};
}

}  // namespace millrace
