// Follows a path through a document. Flink counterpart: SqlJsonUtils.jsonApiCommonSyntax.
// Each step is taken from all values that the one before it gave, which keeps Jayway's order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/arena.h"
#include "core/host.h"
#include "functions/json/arena_vector.h"
#include "functions/json/document.h"
#include "functions/json/path.h"

namespace millrace::json {

struct Match {
  // kUnknown leaves the row to the JVM.
  enum class Outcome : uint8_t { kFound, kEmpty, kError, kUnknown };

  // For nothing, null, or a value of the wrong kind.
  static Match Miss(const Path& path) { return {path.lax ? Outcome::kEmpty : Outcome::kError}; }
  bool found() const { return outcome == Outcome::kFound; }

  Outcome outcome;
  Node node = kRoot;  // Never null. A path that may select several values gives an array of them.
};

// One object serves all rows of a batch.
class PathFinder {
 public:
  PathFinder(Host& host, Arena& arena);

  Match Find(std::string_view text, const Path& path);
  Document& document() { return document_; }

 private:
  Match Follow(const Path& path);
  // Fills `next_` by calling `select` for each of `current_`.
  template <typename Selector>
  void ForEach(Selector select);

  // These add to `next_`. False means that a strict, definite path must not lead to the node.
  bool Select(const Step& step, Node node, bool is_last);
  bool SelectNames(const Step& step, Node object, bool is_last);
  void SelectElements(const Step& step, Node array);
  void SelectContainers(Node node);
  void SelectIfItHasAll(const Step& step, Node node);
  void SelectScannedElements(std::span<const Step> steps, Node node);

  // Adds an array's elements, or an object's values in the order of a LinkedHashMap.
  void ListChildren(Node node, ArenaVector<Node>& children);

  Host& host_;
  Document document_;
  ArenaVector<Node> current_;
  ArenaVector<Node> next_;
  ArenaVector<Node> items_;
  ArenaVector<Member> members_;
  size_t value_limit_ = 0;
  size_t unchecked_tokens_ = 0;  // Since the last look for a cancellation.
};

}  // namespace millrace::json
