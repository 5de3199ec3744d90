// The nodes that compute nothing: they point at values that exist.
#pragma once

#include <cstddef>
#include <memory>

#include "core/type.h"
#include "expr/node.h"
#include "functions/literal.h"

namespace millrace {

std::unique_ptr<Node> MakeInput(const Type& type, size_t index);
std::unique_ptr<Node> MakeField(const Type& type, Node* row, size_t index);
std::unique_ptr<Node> MakeLiteral(const Type& type, std::shared_ptr<const Literal> literal);
// CURRENT_WATERMARK.
std::unique_ptr<Node> MakeWatermark(const Type& type);
// PROCTIME_MATERIALIZE. The clock is read once per batch.
std::unique_ptr<Node> MakeClock(const Type& type);

}  // namespace millrace
