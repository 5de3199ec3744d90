// One Arrow IPC record batch, whose buffers are decompressed when they are first asked for.
// Arrow's own reader takes all of a field's buffers at once, and makes a codec and a tree of arrays
// for each message, which outweighs the data of a small one. Every read here is checked against
// the message's bounds, and throws Unsure outside them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "columnar/ipc/inflater.h"

namespace millrace::ipc {

class Message {
 public:
  // Arrow's FieldNode.
  struct Node {
    uint64_t length;
    uint64_t null_count;
  };

  explicit Message(Inflater& inflater) : inflater_(inflater) {}

  // `bytes` are an encapsulated message. They are not copied.
  void Open(std::string_view bytes);

  uint64_t rows() const { return rows_; }
  size_t node_count() const { return nodes_.size() / sizeof(Node); }
  size_t buffer_count() const { return plain_.size(); }

  // Require: `index` is below the count.
  Node node(size_t index) const;
  // It is aligned to 8 bytes.
  std::string_view Buffer(size_t index);

 private:
  Inflater& inflater_;
  uint64_t rows_ = 0;
  std::string_view nodes_;
  std::string_view places_;
  std::string_view body_;
  std::optional<Compression> compression_;
  std::vector<std::optional<std::string_view>> plain_;
};

}  // namespace millrace::ipc
