#include "core/binary_collections.h"

#include <bit>
#include <limits>

#include "core/canonical_nan.h"
#include "core/errors.h"
#include "core/row_codec.h"
#include "core/unaligned.h"

namespace millrace {
namespace {

using Kind = ElementForm::Kind;

constexpr size_t kLongestInline = 7;

size_t CheckedSize(size_t size) {
  if (size > std::numeric_limits<int32_t>::max()) {
    throw UserError("java.lang.IllegalStateException", "An array or a map is larger than 2 GiB.");
  }
  return size;
}

size_t FixedSize(size_t size, size_t width) {
  return RoundUp(ArrayHeaderSize(size) + size * width, 8);
}

char* AllocateWords(size_t bytes, Arena& arena) {
  return reinterpret_cast<char*>(arena.Allocate<uint64_t>(bytes / 8));
}

size_t TailOfString(size_t size) { return size <= kLongestInline ? 0 : RoundUp(size, 8); }

uint64_t InlineSlot(std::string_view string) {
  const size_t size = string.size();
  const char* from = string.data();
  const auto byte = [from](size_t at) { return uint64_t{Load<uint8_t>(from + at)} << (8 * at); };
  uint64_t slot = (0x80 | uint64_t{size}) << 56;
  if (size >= 4) {
    slot |= Load<uint32_t>(from) | uint64_t{Load<uint32_t>(from + size - 4)} << (8 * (size - 4));
  } else if (size != 0) {
    slot |= byte(0) | byte(size / 2) | byte(size - 1);
  }
  return slot;
}

// Writes an array from its first element to its last, into memory that need not be zero.
class ArrayWriter {
 public:
  ArrayWriter(size_t size, size_t width, char* to)
      : array_(to), slot_(to + ArrayHeaderSize(size)), end_(FixedSize(size, width)) {
    Store<uint64_t>(to + end_ - 8, 0);
    Store<uint64_t>(to, size);
    if (size > 32) std::memset(to + 8, 0, ArrayHeaderSize(size) - 8);
  }

  // `slot_of` gives the slot of an element that is not NULL.
  template <typename SlotOf>
  void PutAll(std::span<const Datum> elements, SlotOf slot_of) {
    for (size_t i = 0; i < elements.size(); ++i) {
      if (!elements[i].is_null) [[likely]] {
        Put(slot_of(elements[i]));
        continue;
      }
      array_[4 + i / 8] = static_cast<char>(array_[4 + i / 8] | (1 << (i % 8)));
      Put(decltype(slot_of(elements[i])){});
    }
  }

  template <typename Slot>
  void Put(Slot slot) {
    Store(slot_, slot);
    slot_ += sizeof(Slot);
  }

  uint64_t AddString(std::string_view string) {
    return string.size() <= kLongestInline ? InlineSlot(string) : AddBytes(string);
  }

  uint64_t AddBytes(std::string_view bytes) {
    const size_t room = RoundUp(bytes.size(), 8);
    if (room != 0) Store<uint64_t>(array_ + end_ + room - 8, 0);
    CopyBytes(array_ + end_, bytes.data(), bytes.size());
    return Claim(room, bytes.size());
  }

  uint64_t AddTimestamp(const Datum& time) {
    Store(array_ + end_, time.bits[0]);
    return Claim(8, time.bits[1]);
  }

  uint64_t AddDecimal(Int128 unscaled) {
    Store<Int128>(array_ + end_, 0);
    return Claim(16, WriteUnscaled(unscaled, array_ + end_));
  }

 private:
  uint64_t Claim(size_t room, uint64_t low_half) {
    end_ += room;
    return uint64_t{end_ - room} << 32 | low_half;
  }

  char* array_;
  char* slot_;
  size_t end_;
};

}  // namespace

void GetDatums(const Type& type, const Column& column, std::span<Datum> to, Arena& arena) {
  const void* values = column.values;
  if (column.layout == Layout::kFields) {
    const auto size = static_cast<uint32_t>(to.size());
    values = EncodeRows(type, column.children(), size, RowForm::kStored, arena).data();
  }
  WithBits(column.layout, [&]<typename Bits>() {
    for (size_t row = 0; row < to.size(); ++row) {
      to[row] = column.IsNull(row) ? Datum() : Datum::Of(static_cast<const Bits*>(values)[row]);
    }
  });
  if (column.nanos == nullptr) return;
  for (size_t row = 0; row < to.size(); ++row) to[row].bits[1] = column.nanos[row];
}

size_t EncodedArraySize(ElementForm form, std::span<const Datum> elements) {
  size_t size = FixedSize(elements.size(), form.width);
  if (form.fits_slot()) return CheckedSize(size);
  for (const Datum& element : elements) {
    if (element.is_null) continue;
    size += form.kind == Kind::kString  ? TailOfString(element.bytes().size())
            : form.kind == Kind::kBytes ? RoundUp(element.bytes().size(), 8)
            : form.kind == Kind::kNanos ? 8
                                        : 16;
  }
  return CheckedSize(size);
}

void WriteArray(ElementForm form, std::span<const Datum> elements, char* to) {
  ArrayWriter out(elements.size(), form.width, to);
  switch (form.kind) {
    case Kind::kBits8:
      return out.PutAll(elements, [](const Datum& it) { return it.as<uint8_t>(); });
    case Kind::kBits16:
      return out.PutAll(elements, [](const Datum& it) { return it.as<uint16_t>(); });
    case Kind::kBits32:
      return out.PutAll(elements, [](const Datum& it) { return it.as<uint32_t>(); });
    case Kind::kBits64:
      return out.PutAll(elements, [](const Datum& it) { return it.as<uint64_t>(); });
    case Kind::kFloat:
      return out.PutAll(elements, [](const Datum& it) { return CanonicalizeNan(it.as<float>()); });
    case Kind::kDouble:
      return out.PutAll(elements, [](const Datum& it) { return CanonicalizeNan(it.as<double>()); });
    case Kind::kNanos:
      return out.PutAll(elements, [&](const Datum& it) { return out.AddTimestamp(it); });
    case Kind::kWideDecimal:
      return out.PutAll(elements, [&](const Datum& it) { return out.AddDecimal(it.as<Int128>()); });
    case Kind::kString:
      return out.PutAll(elements, [&](const Datum& it) { return out.AddString(it.bytes()); });
    case Kind::kBytes:
      return out.PutAll(elements, [&](const Datum& it) { return out.AddBytes(it.bytes()); });
  }
}

std::string_view EncodeArray(ElementForm form, std::span<const Datum> elements, Arena& arena) {
  const size_t size = EncodedArraySize(form, elements);
  char* array = AllocateWords(size, arena);
  WriteArray(form, elements, array);
  return {array, size};
}

std::string_view EncodeArray(const Type& element, const Column& elements, uint32_t size,
                             Arena& arena) {
  const std::span datums(arena.Allocate<Datum>(size), size);
  GetDatums(element, elements, datums, arena);
  return EncodeArray(ElementForm::Of(element), datums, arena);
}

std::string_view EncodeArray(std::span<const std::string_view> strings, Arena& arena) {
  size_t size = FixedSize(strings.size(), 8);
  for (const std::string_view string : strings) size += TailOfString(string.size());
  char* array = AllocateWords(CheckedSize(size), arena);
  ArrayWriter out(strings.size(), 8, array);
  for (const std::string_view string : strings) out.Put(out.AddString(string));
  return {array, size};
}

std::string_view EncodeMap(std::string_view keys, std::string_view values, Arena& arena) {
  const size_t size = CheckedSize(4 + keys.size() + values.size());
  char* map = arena.Allocate<char>(size);
  Store(map, static_cast<uint32_t>(keys.size()));
  CopyBytes(map + 4, keys.data(), keys.size());
  CopyBytes(map + 4 + keys.size(), values.data(), values.size());
  return {map, size};
}

size_t WriteUnscaled(Int128 value, char* to) {
  const auto magnitude = static_cast<UInt128>(value < 0 ? ~value : value);
  const auto high = static_cast<uint64_t>(magnitude >> 64);
  const size_t bits = high != 0 ? 128 - std::countl_zero(high)
                                : 64 - std::countl_zero(static_cast<uint64_t>(magnitude));
  const size_t size = bits / 8 + 1;
  for (size_t i = 0; i < size; ++i) to[i] = static_cast<char>(value >> (8 * (size - 1 - i)));
  return size;
}

}  // namespace millrace
