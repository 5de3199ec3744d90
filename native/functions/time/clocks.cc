// The functions that tell the time. All rows of a batch get one reading, so a row's clocks agree.
// Flink counterpart: CurrentTimePointCallGen.
#include <algorithm>

#include "functions/time/families.h"
#include "functions/time/zones.h"

namespace millrace {
namespace {

template <typename T>
void Fill(KernelCall& call, int64_t value) {
  call.Begin();
  std::fill_n(call.result.data<T>(), call.size(), static_cast<T>(value));
}

void ReadClock(KernelCall& call, const SessionZone& session) {
  const int64_t now = call.now();
  if (call.type.id == TypeId::kBigInt) return Fill<int64_t>(call, now / kMillisPerSecond);
  if (call.type.id == TypeId::kTimestampLtz) return Fill<int64_t>(call, now);
  const int64_t wall = session.Get(call.host).classic.ToWall(now);
  if (call.type.id == TypeId::kTimestamp) return Fill<int64_t>(call, wall);
  // A TIME keeps its milliseconds, whatever its precision.
  Fill<int32_t>(call, call.type.id == TypeId::kTime ? wall % kMillisPerDay : wall / kMillisPerDay);
}

template <TypeId kType>
MaybeBinding BindClock(const CallSite& site) {
  if (site.type.id != kType) return std::nullopt;
  return Binding{
      [session = SessionZone(site.settings)](KernelCall& call) { ReadClock(call, session); },
      {.varies = true}};
}

}  // namespace

void RegisterClocks(FunctionRegistry& registry) {
  registry.Add("CURRENT_DATE", 0, BindClock<TypeId::kDate>);
  registry.Add("CURRENT_TIME", 0, BindClock<TypeId::kTime>);
  registry.Add("LOCALTIME", 0, BindClock<TypeId::kTime>);
  registry.Add("LOCALTIMESTAMP", 0, BindClock<TypeId::kTimestamp>);
  registry.Add("CURRENT_TIMESTAMP", 0, BindClock<TypeId::kTimestampLtz>);
  registry.Add("CURRENT_ROW_TIMESTAMP", 0, BindClock<TypeId::kTimestampLtz>);
  registry.Add("NOW", 0, BindClock<TypeId::kTimestampLtz>);
  registry.Add("UNIX_TIMESTAMP", 0, BindClock<TypeId::kBigInt>);
}

}  // namespace millrace
