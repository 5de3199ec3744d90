// The data views of a node's kernels, in the tables that they would have if the JVM computed the
// node. Only stored groups have them.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "functions/aggregate/data_view.h"
#include "operators/aggregate/opaque_states.h"

namespace millrace {

class DataViews {
 public:
  // The view lives as long as this does.
  DataView* Add(OpaqueStateSpec spec);
  bool empty() const { return views_.empty(); }

  void Declare(StateRegistry& state, const Type& key, bool has_namespace, int64_t ttl);
  // If set, long walks end when the task is cancelled.
  void set_host(Host* host) { host_ = host; }
  // Says where the groups are.
  void Start(Places places);
  void Clear(Places places);
  // Of the values since Start. Each that is replaced takes memory until the batch ends.
  size_t longest_written() const { return longest_written_; }

 private:
  class View;

  std::vector<OpaqueStateSpec> specs_;
  std::vector<std::unique_ptr<DataView>> views_;
  OpaqueStates states_;
  uint32_t group_count_ = 0;
  size_t longest_written_ = 0;
  bool expires_ = false;
  Host* host_ = nullptr;
};

}  // namespace millrace
