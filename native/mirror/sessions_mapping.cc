#include "mirror/sessions_mapping.h"

#include <string>

#include "mirror/section_writer.h"
#include "operators/window/session_format.h"

namespace millrace {
namespace {

class SessionsMapping final : public Mapping {
 public:
  explicit SessionsMapping(uint64_t gap) : gap_(gap) {}

  void Export(TableItem item, ItemSink<FlinkItem>& out) override {
    const auto value = Load<SessionValue>(item.value.fixed.data());
    std::string session;
    AppendNumber(SessionStart(AtLeast(8, item.map_key)), 8, session);
    AppendNumber(value.end, 8, session);
    std::string home;
    AppendNumber(value.home - gap_, 8, home);
    AppendNumber(value.home, 8, home);
    out.Add({.map_key = session, .value = home});
  }

  void Import(const FlinkItem& item, ItemSink<TableItem>& out) override {
    FlinkInput session(item.map_key);
    FlinkInput home(item.value.value_or(""));
    const auto start = static_cast<int64_t>(session.ReadNumber(8));
    const auto end = static_cast<int64_t>(session.ReadNumber(8));
    const uint64_t home_start = home.ReadNumber(8);
    const uint64_t home_end = home.ReadNumber(8);
    session.ExpectEnd();
    home.ExpectEnd();
    if (home_start + gap_ != home_end) {
      throw UnreadableEntry("has a session with another gap than this query's");
    }
    const SessionValue value{end, static_cast<int64_t>(home_end)};
    out.Add({.map_key = std::string(BytesOf(SessionKey(start))),
             .value = {.fixed = std::string(BytesOf(value))}});
  }

 private:
  const uint64_t gap_;
};

}  // namespace

std::unique_ptr<Mapping> MakeSessionsMapping(const MirroredTable& table) {
  return std::make_unique<SessionsMapping>(table.arguments.AsInt64());
}

}  // namespace millrace
