// The libFuzzer target for the Arrow messages of a Fluss log. An input is a count of rows, in one
// byte, and a message. Formatting the rows reads every value.
#include <string>

#include "columnar/ipc/testing/messages.h"
#include "fuzz/target.h"

namespace millrace {

void PrepareTarget(const std::vector<std::filesystem::path>& /*setups*/) {
  using ipc::Codec;
  for (const Codec codec : {Codec::UNCOMPRESSED, Codec::ZSTD, Codec::LZ4_FRAME}) {
    const auto [type, fields] = ipc::EveryLayout();
    const std::string message = ipc::MessageOf(fields, codec);
    Require(ipc::Decode(type, 3, message).size() == 3, "a seed is not decoded");
    AddSeed("\3" + message);
  }
}

void RunInput(std::string_view input) {
  static const Type type = ipc::EveryLayout().first;
  if (input.empty() || input[0] == 0) return;
  const auto rows = static_cast<uint8_t>(input[0]);
  ipc::Decode(type, rows, std::string(input.substr(1)));
}

}  // namespace millrace
