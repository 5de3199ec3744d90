// Why a node has no native operator. EXPLAIN and the operator page take their words from here.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <variant>

namespace millrace {

// A kind of node that is refused. Each is a constant beside its check, and is listed in the
// OperatorEntry of every operator that it applies to.
struct Gap {
  // A lower-case phrase that EXPLAIN shows after the operator's name. It may have one "{}".
  std::string_view reason;
  // Exactly when it applies, as Markdown sentences for the operator page.
  std::string_view condition;
};

struct Refusal {
  const Gap* gap;
  std::string reason;
};

template <typename T>
using Refusable = std::variant<T, Refusal>;

// `detail` takes the place of the reason's "{}".
inline Refusal Refuse(const Gap& gap, std::string_view detail = {}) {
  std::string reason(gap.reason);
  if (const size_t at = reason.find("{}"); at != std::string::npos) reason.replace(at, 2, detail);
  return {&gap, std::move(reason)};
}

}  // namespace millrace
