#include "formats/avro/reader.h"

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "core/java_hash_map.h"
#include "formats/avro/binary.h"
#include "functions/number/decimal.h"
#include "functions/text.h"

// NOLINTBEGIN(misc-no-recursion): bounded by kMaxDepth.
namespace millrace::avro {
namespace {

// Of arrays, maps, recursive records and unions within each other.
constexpr int kMaxDepth = 200;
// How many more items than bytes a message may have.
constexpr int64_t kSpareItems = 64;

template <typename T>
const char* ReadInto(const char* at, ColumnBuilder& to, uint32_t row) {
  T value = 0;
  at = ReadNumber(at, value);
  to.Set(row, value);
  return at;
}

template <typename T>
const char* Pass(const char* at) {
  T value = 0;
  return ReadNumber(at, value);
}

const char* ConvertNumber(Kind source, const char* at, ColumnBuilder& to, uint32_t row) {
  if (source == Kind::kFloat) {
    to.Set<double>(row, Load<float>(at));
    return at + sizeof(float);
  }
  int32_t narrow = 0;
  int64_t value = 0;
  at = source == Kind::kInt ? ReadNumber(at, narrow) : ReadNumber(at, value);
  if (source == Kind::kInt) value = narrow;
  switch (to.type().id) {
    case TypeId::kTinyInt:
      to.Set(row, static_cast<int8_t>(value));
      break;
    case TypeId::kSmallInt:
      to.Set(row, static_cast<int16_t>(value));
      break;
    case TypeId::kFloat:
      to.Set(row, static_cast<float>(value));
      break;
    case TypeId::kDouble:
      to.Set(row, static_cast<double>(value));
      break;
    default:
      to.Set(row, value);
  }
  return at;
}

// Flink takes the column's scale, whatever the writer's was. Too many digits leave a NULL.
bool SetDecimal(std::string_view bytes, ColumnBuilder& to, uint32_t row) {
  if (bytes.empty()) return false;
  if (!to.is_demanded()) return true;
  Int128 value = static_cast<int8_t>(bytes[0]) >> 7;
  for (const char byte : bytes) {
    if ((value >> 119) != (value >> 127)) return true;
    value = value * 256 + static_cast<uint8_t>(byte);
  }
  if (FitsPrecision(value, to.type().precision)) to.SetDecimal(row, value);
  return true;
}

uint32_t Utf8Hash(std::string_view bytes) {
  uint32_t hash = 0;
  for (const char byte : bytes) hash = 31 * hash + static_cast<uint32_t>(static_cast<int8_t>(byte));
  return hash;
}

// Avro fills a HashMap that it has sized for the first block, and Flink copies that into another.
std::optional<Selection> MapOrder(std::span<const std::string_view> keys, uint32_t first_block,
                                  bool string_keys, Arena& arena) {
  if (!std::ranges::all_of(keys, IsValidUtf8)) return std::nullopt;
  if (keys.size() < 2) return AllRows(static_cast<uint32_t>(keys.size()));
  const auto inner =
      JavaHashMapOrder(keys, string_keys ? JavaStringHash : Utf8Hash, arena, first_block);
  if (!inner) return std::nullopt;
  const std::span copied(arena.Allocate<std::string_view>(inner->size()), inner->size());
  std::ranges::transform(*inner, copied.begin(), [&](uint32_t place) { return keys[place]; });
  const auto outer = JavaHashMapOrder(copied, StringDataHash, arena);
  if (!outer) return std::nullopt;
  const std::span order(arena.Allocate<uint32_t>(outer->size()), outer->size());
  std::ranges::transform(*outer, order.begin(), [&](uint32_t place) { return (*inner)[place]; });
  return order;
}

}  // namespace

bool Reader::Read(const Step* program, std::string_view bytes, uint32_t row) {
  end_ = bytes.data() + bytes.size();
  depth_ = 0;
  items_left_ = static_cast<int64_t>(bytes.size()) + kSpareItems;
  images_ = {};
  return Run(program, program->behind(), bytes.data(), row) == end_;
}

const char* Reader::Run(const Step* step, const Step* last, const char* at, uint32_t row) {
  const char* const end = end_;
  while (step != last) {
    const Step* next = step + 1;
    if (step->value_tag != Step::kNoTag) {
      const auto tag = Load<uint8_t>(at++);
      if (tag != step->value_tag) {
        if (tag != step->null_tag || at > end) return nullptr;
        step = step->behind();
        continue;
      }
    }
    std::string_view bytes;
    switch (step->op) {
      case Op::kBoolean:
        step->to->Set<uint8_t>(row, *at++ == 1 ? 1 : 0);
        break;
      case Op::kInt:
        at = ReadInto<int32_t>(at, *step->to, row);
        break;
      case Op::kLong:
        // Flink takes any timestamp for milliseconds.
        at = ReadInto<int64_t>(at, *step->to, row);
        break;
      case Op::kFloat:
        at = ReadInto<float>(at, *step->to, row);
        break;
      case Op::kDouble:
        at = ReadInto<double>(at, *step->to, row);
        break;
      case Op::kText:
        at = ReadBytes(at, end, bytes);
        step->to->Set(row, IsAscii(bytes) ? bytes : RepairUtf8(bytes, rows_.arena()));
        break;
      case Op::kBinary:
        at = ReadBytes(at, end, bytes);
        step->to->Set(row, bytes);
        break;
      case Op::kDecimal:
        at = ReadBytes(at, end, bytes);
        if (!SetDecimal(bytes, *step->to, row)) return nullptr;
        break;
      case Op::kRecord:
        if (step->to != nullptr) step->to->SetPresent(row);
        break;
      case Op::kPassInt:
        at = Pass<int32_t>(at);
        break;
      case Op::kPassLong:
        at = Pass<int64_t>(at);
        break;
      case Op::kPassBytes:
        at = ReadBytes(at, end, bytes);
        break;
      case Op::kPassFixed:
        at = ReadFixed(at, end, step->count, bytes);
        break;
      default:
        if (++depth_ > kMaxDepth || at > end) return nullptr;
        at = RunRareStep(*step, at, row);
        --depth_;
        next = step->behind();
    }
    if (at == nullptr || at > end) return nullptr;
    step = next;
  }
  return at;
}

const char* Reader::RunRareStep(const Step& step, const char* at, uint32_t row) {
  int32_t index = 0;
  const auto read_index = [&] {
    at = ReadNumber(at, index);
    return at != nullptr && at <= end_ && static_cast<uint32_t>(index) < step.count;
  };
  switch (step.op) {
    case Op::kConvert:
      return ConvertNumber(step.source, at, *step.to, row);
    case Op::kFixed: {
      std::string_view bytes;
      at = ReadFixed(at, end_, step.count, bytes);
      if (!step.to->type().is_binary()) return SetDecimal(bytes, *step.to, row) ? at : nullptr;
      step.to->Set(row, bytes);
      return at;
    }
    case Op::kEnum:
      if (!read_index() || step.strings[index].empty()) return nullptr;
      if (step.to != nullptr) step.to->Set(row, step.strings[index]);
      return at;
    case Op::kArray:
    case Op::kMap:
    case Op::kMapOfStringKeys:
    case Op::kPassItems:
      return ReadItems(step, at, row);
    case Op::kImage: {
      const std::optional<uint32_t> image = rows_.Add();
      if (!image) return nullptr;
      images_[step.count] = {.first = *image, .count = 1};
      return Run(step.parts(), step.behind(), at, *image);
    }
    case Op::kPassAgain: {
      const Step* record = &step - step.count;
      return Run(record->parts(), record->behind(), at, row);
    }
    case Op::kUnion: {
      if (!read_index()) return nullptr;
      const Step* branch = step.parts();
      for (; index > 0; --index) branch = branch->behind();
      return Run(branch, branch->behind(), at, row);
    }
    case Op::kDefault: {
      const std::string_view bytes = *step.strings;
      const char* message_end = std::exchange(end_, bytes.data() + bytes.size());
      const int64_t items_left = std::exchange(items_left_, ColumnBuilder::kMaxElements);
      const char* behind = Run(step.parts(), step.behind(), bytes.data(), row);
      items_left_ = items_left;
      return behind == std::exchange(end_, message_end) ? at : nullptr;
    }
    default:
      return nullptr;
  }
}

const char* Reader::ReadItems(const Step& step, const char* at, uint32_t row) {
  uint32_t size = 0;
  uint32_t first_block = 0;
  at = ReadBlocks(step, at, size, first_block);
  if (step.op == Op::kPassItems) return at;
  ColumnBuilder& to = *step.to;
  if (at != nullptr && step.op == Op::kArray) {
    to.SetArray(row, size, rows_.arena());
    return at;
  }
  if (at != nullptr) {
    const std::span keys(&to.parts()[0].At<std::string_view>(0), size);
    if (const auto order = MapOrder(keys, first_block, step.op != Op::kMap, rows_.arena())) {
      to.SetMap(row, size, *order, rows_.arena());
      return at;
    }
  }
  to.ClearParts(size);
  return nullptr;
}

// `size` counts the places that were touched.
const char* Reader::ReadBlocks(const Step& step, const char* at, uint32_t& size,
                               uint32_t& first_block) {
  const bool keeps = step.op != Op::kPassItems;
  for (;;) {
    int64_t count = 0;
    at = ReadNumber(at, count);
    if (at == nullptr || at > end_ || count < -items_left_ || count > items_left_) return nullptr;
    if (count == 0) return at;
    // Avro trusts a block's stated size where it skips, and ignores it where it reads.
    const char* stated_end = nullptr;
    if (count < 0) {
      count = -count;
      std::string_view block;
      stated_end = ReadBytes(at, end_, block);
      if (stated_end == nullptr) return nullptr;
      at = block.data();
    }
    items_left_ -= count;
    if (keeps && size + count > ColumnBuilder::kMaxElements) return nullptr;
    if (size == 0) first_block = static_cast<uint32_t>(count);
    for (; count > 0; --count) {
      at = Run(step.parts(), step.behind(), at, keeps ? size++ : 0);
      if (at == nullptr) return nullptr;
    }
    if (stated_end != nullptr && at != stated_end) return nullptr;
  }
}

}  // namespace millrace::avro
// NOLINTEND(misc-no-recursion)
