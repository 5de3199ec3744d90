#include "operators/match/cep_format.h"

#include "core/errors.h"

namespace millrace {
namespace {

uint32_t DigitAt(const char* digit) { return __builtin_bswap32(Load<uint32_t>(digit)); }

}  // namespace

Lineage Lineage::Branch(uint32_t amount, Arena& arena) const {
  const size_t size = digits_.size();
  char* copy = arena.Allocate<char>(size + kDigitSize);
  CopyBytes(copy, digits_.data(), size);
  char* last = copy + size - kDigitSize;
  Store(last, __builtin_bswap32(DigitAt(last) + amount));
  Store(copy + size, uint32_t{0});
  return Lineage({copy, size + kDigitSize});
}

bool Lineage::FollowsSibling(Lineage other) const {
  const size_t last = digits_.size() - kDigitSize;
  return digits_.substr(0, last) == other.digits_.substr(0, last) &&
         static_cast<int32_t>(DigitAt(&digits_[last])) >=
             static_cast<int32_t>(DigitAt(&other.digits_[last]));
}

size_t CepReader::Count() {
  const auto count = static_cast<uint32_t>(Int());
  if (count > rest_.size()) FailOnDamagedMatches();
  return count;
}

EventId CepReader::Event() {
  const int32_t turn = Int();
  return {Long(), turn};
}

std::optional<NodeId> CepReader::Node() {
  if (!Flag()) return std::nullopt;
  return NodeId{Event(), static_cast<int>(Name(pattern_.variable_names))};
}

Lineage CepReader::Digits() {
  const size_t size = Count() * Lineage::kDigitSize;
  if (size == 0) FailOnDamagedMatches();
  return Lineage({Take(size), size});
}

const char* CepReader::Take(size_t size) {
  if (size > rest_.size()) FailOnDamagedMatches();
  const char* taken = rest_.data();
  rest_.remove_prefix(size);
  return taken;
}

// A name starts with its length, so none is the start of another.
uint32_t CepReader::Name(std::span<const std::string> names) {
  for (uint32_t i = 0; i < names.size(); ++i) {
    if (!rest_.starts_with(names[i])) continue;
    rest_.remove_prefix(names[i].size());
    return i;
  }
  throw UserError("org.apache.flink.util.FlinkRuntimeException",
                  "The restored state of a MATCH_RECOGNIZE belongs to another pattern.");
}

void FailOnDamagedMatches() {
  throw UserError("java.lang.IllegalStateException",
                  "The partial matches in the state of a MATCH_RECOGNIZE are inconsistent.");
}

}  // namespace millrace
