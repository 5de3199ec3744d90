#include "operators/aggregate/data_views.h"

#include <algorithm>
#include <string>
#include <utility>

namespace millrace {

class DataViews::View final : public DataView {
 public:
  View(DataViews& all, uint32_t state) : all_(all), states_(all.states_), state_(state) {}

  std::optional<std::string_view> Get(uint32_t group, std::string_view key) override {
    return states_.Get({state_, group}, key);
  }
  void Put(uint32_t group, std::string_view key, std::string_view value) override {
    states_.Put({state_, group}, key, value);
    all_.longest_written_ = std::max(all_.longest_written_, value.size());
    if (value.size() >= kLongValue && all_.host_ != nullptr) all_.host_->CheckCancelled();
  }
  void Remove(uint32_t group, std::string_view key) override {
    states_.Remove({state_, group}, key);
  }
  void Append(uint32_t group, std::string_view element) override { Put(group, {}, element); }
  void Clear(uint32_t group) override { states_.Clear({state_, group}); }

  // Flink writes the whole list again, which renews its other elements.
  bool RemoveElement(uint32_t group, std::string_view element) override {
    std::optional<std::string> found;
    bool has_others = false;
    std::vector<std::string> renewed;
    ForEach(group, [&](std::string_view key, std::string_view value) {
      if (!found && value == element) {
        found = key;
      } else {
        has_others = true;
        if (all_.expires_) renewed.emplace_back(value);
      }
      return all_.expires_ || !found || !has_others;
    });
    if (!found) return false;
    if (has_others && !all_.expires_) {
      Remove(group, *found);
    } else {
      Clear(group);
      for (const std::string& other : renewed) Append(group, other);
    }
    return true;
  }

  // Pages start short, since many walks end early.
  void ForEach(uint32_t group, const Visitor& visit) override {
    std::optional<std::string_view> after;
    for (uint32_t limit = 16;; limit = std::min(4 * limit, kMaxBatchRows)) {
      std::string_view page = states_.Page({state_, group}, after, limit);
      while (page.size() > 1) {
        after = page.substr(8, Load<uint32_t>(page.data()));
        const auto value = page.substr(8 + after->size(), Load<uint32_t>(page.data() + 4));
        if (!visit(*after, value)) return;
        page.remove_prefix(8 + after->size() + value.size());
      }
      if (page.empty()) return;
      if (limit == kMaxBatchRows && all_.host_ != nullptr) all_.host_->CheckCancelled();
    }
  }

 private:
  static constexpr size_t kLongValue = size_t{64} << 10;

  DataViews& all_;
  OpaqueStates& states_;
  const uint32_t state_;
};

DataView* DataViews::Add(OpaqueStateSpec spec) {
  views_.push_back(std::make_unique<View>(*this, static_cast<uint32_t>(specs_.size())));
  specs_.push_back(std::move(spec));
  return views_.back().get();
}

void DataViews::Declare(StateRegistry& state, const Type& key, bool has_namespace, int64_t ttl) {
  expires_ = ttl != 0;
  states_.Declare(state, specs_, key, ttl, has_namespace);
}

void DataViews::Start(Places places) {
  if (views_.empty()) return;
  group_count_ = static_cast<uint32_t>(places.keys.size());
  longest_written_ = 0;
  states_.SetPlaces(0, places);
}

void DataViews::Clear(Places places) {
  if (views_.empty()) return;
  states_.SetPlaces(group_count_, places);
  for (uint32_t i = 0; i < places.keys.size(); ++i) states_.ClearAll(group_count_ + i);
}

}  // namespace millrace
