// The libFuzzer target for the frames in which batches cross the network. A frame that is accepted
// is encoded again, which reads all of it, and that encoding must then be stable.
#include <optional>
#include <span>
#include <string>

#include "core/errors.h"
#include "core/frame.h"
#include "fuzz/target.h"

namespace millrace {
namespace {

// Which shared strings a frame sends once depends on their addresses, so none may stay shared.
void SeparateStrings(std::span<const Column> columns, uint32_t size, Arena& arena) {
  for (const Column& column : columns) {
    SeparateStrings(column.children(), size, arena);
    if (column.is_absent() || column.layout != Layout::kBytes) continue;
    for (std::string_view& value : std::span(column.data<std::string_view>(), size)) {
      value = arena.Copy(value);
    }
  }
}

// Nothing if the frame is refused.
std::optional<std::string> Reencode(std::string_view frame) {
  Arena arena;
  const std::span<char> aligned(arena.AllocateAligned(frame.size()), frame.size());
  frame.copy(aligned.data(), aligned.size());
  Batch batch;
  if (!Accepts<InternalError>([&] { batch = DecodeFrame(aligned, arena); })) return std::nullopt;
  SeparateStrings(batch.fields(), batch.size, arena);
  if (batch.timestamps != nullptr) SeparateStrings({batch.timestamps, 1}, batch.size, arena);
  const std::span<const char> encoded = EncodeFrame(batch, AllRows(batch.size), arena);
  return std::string(encoded.begin(), encoded.end());
}

}  // namespace

void PrepareTarget(const std::vector<std::filesystem::path>& /*setups*/) {}

void RunInput(std::string_view input) {
  const std::optional<std::string> first = Reencode(input);
  Require(!first || Reencode(*first) == first, "a frame changes on its way");
}

}  // namespace millrace
