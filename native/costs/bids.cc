#include <random>

#include "core/json.h"
#include "core/testing/text_rows.h"
#include "costs/kernels.h"
#include "expr/testing/rex.h"

namespace millrace {
namespace {

std::string Bid(size_t number, std::mt19937& random) {
  constexpr int64_t kStart = 1'767'254'400'000;
  const auto below = [&](uint32_t bound) { return std::to_string(random() % bound); };
  std::string bid = std::to_string(number / 16 + random() % 100);
  bid += ", " + below(1000);
  bid += ", " + below(100'000'000);
  bid += ", 'Channel-" + below(10'000);
  bid += "', 'https://shop.example/abc/" + below(1000);
  bid += "/item.htm?query=1&channel_id=" + below(10'000);
  bid += "', " + std::to_string(kStart + static_cast<int64_t>(number));
  return bid + ", '" + std::string(50 + random() % 30, 'x') + "'";
}

}  // namespace

Bids::Bids() : type(Type::FromJson(Json::Parse(RowOf(fields)))) {
  std::mt19937 random(1);
  for (size_t first = 0; first < kRows; first += kBatchRows) {
    Texts rows;
    for (size_t row = 0; row < kBatchRows; ++row) rows.push_back(Bid(first + row, random));
    batches.push_back(ParseRows(type, rows, arena));
  }
}

}  // namespace millrace
