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

// Nothing if the frame is refused.
std::optional<std::string> Reencode(std::string_view frame) {
  Arena arena;
  const std::span<char> aligned(arena.AllocateAligned(frame.size()), frame.size());
  frame.copy(aligned.data(), aligned.size());
  Batch batch;
  if (!Accepts<InternalError>([&] { batch = DecodeFrame(aligned, arena); })) return std::nullopt;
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
