// The libFuzzer target for the frames in which batches cross the network. A frame that is accepted
// is encoded again, which reads all of it, and that encoding must then be stable.
#include <span>
#include <string>

#include "core/frame.h"
#include "fuzz/target.h"

namespace millrace {
namespace {

std::string Reencode(std::string_view frame) {
  Arena arena;
  const std::span<char> aligned(arena.AllocateAligned(frame.size()), frame.size());
  frame.copy(aligned.data(), aligned.size());
  const Batch batch = DecodeFrame(aligned, arena);
  const std::span<const char> encoded = EncodeFrame(batch, AllRows(batch.size), arena);
  return {encoded.begin(), encoded.end()};
}

}  // namespace

void PrepareTarget(const std::vector<std::filesystem::path>& /*setups*/) {}

void RunInput(std::string_view input) {
  std::string first;
  if (!Accepts([&] { first = Reencode(input); })) return;
  Require(Reencode(first) == first, "a frame changes on its way");
}

}  // namespace millrace
