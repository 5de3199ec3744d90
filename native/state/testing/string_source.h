// A section of a snapshot, from memory.
#pragma once

#include <span>
#include <string_view>

#include "state/snapshot.h"

namespace millrace {

class StringSource final : public ByteSource {
 public:
  explicit StringSource(std::string_view bytes) : unread_(bytes) {}

  bool Read(std::span<char> to) override {
    if (to.size() > unread_.size()) return false;
    unread_.remove_prefix(unread_.copy(to.data(), to.size()));
    return true;
  }

 private:
  std::string_view unread_;
};

}  // namespace millrace
