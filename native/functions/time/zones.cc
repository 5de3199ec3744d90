#include "functions/time/zones.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "core/json.h"

namespace millrace {
namespace {

// Shared by all tasks. The JVM's zone data bounds it, as it holds no fixed zones.
class KnownZones {
 public:
  std::shared_ptr<const Zone> Find(std::string_view name) {
    const std::lock_guard lock(mutex_);
    const auto found = zones_.find(name);
    return found == zones_.end() ? nullptr : found->second;
  }

  void Add(std::string_view name, const std::shared_ptr<const Zone>& zone) {
    const std::lock_guard lock(mutex_);
    zones_.emplace(name, zone);
  }

 private:
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<const Zone>, std::less<>> zones_;
};

std::shared_ptr<const Zone> FixedZone(int32_t offset) {
  return std::make_shared<const Zone>(Zone{TimeZone(offset), TimeZone(offset)});
}

// Whether java.util.TimeZone may not understand this id of a fixed java.time.ZoneId.
bool IsOddOffset(std::string_view id) {
  return id.starts_with("UT+") || id.starts_with("UT-") || std::ranges::count(id, ':') > 1;
}

}  // namespace

std::shared_ptr<const Zone> FindZone(std::string_view name, Host& host) {
  constexpr size_t kLongestName = 100;
  const auto is_printable = [](char c) { return c > ' ' && c <= '~'; };
  if (name.size() > kLongestName || !std::ranges::all_of(name, is_printable)) return FixedZone(0);

  static auto& known = *new KnownZones;  // Tasks may outlive the process's static objects.
  if (std::shared_ptr<const Zone> zone = known.Find(name)) return zone;
  host.CheckCancelled();
  const Json json = Json::Parse(host.AskJvm("time/zone", name));
  auto zone = std::make_shared<const Zone>(
      Zone{TimeZone::FromJson(json["modern"]), TimeZone::FromJson(json["classic"])});
  if (!zone->modern.is_fixed()) known.Add(name, zone);
  return zone;
}

SessionZone::SessionZone(const Settings& settings) : id_(settings.zone) {
  if (settings.fixed_zone_offset_millis && !IsOddOffset(id_)) {
    zone_ = FixedZone(*settings.fixed_zone_offset_millis);
  }
}

std::string SessionZone::Name(Host& host) const { return host.AskJvm("time/zone-name", id_); }

}  // namespace millrace
