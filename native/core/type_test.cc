#include "core/type.h"

#include <gmock/gmock.h>

#include "core/errors.h"
#include "core/json.h"

namespace millrace {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

TEST(TypeTest, AMalformedOneIsRefused) {
  for (const char* json : {
           R"({"type":"DECIMAL","precision":39,"scale":0})",
           R"({"type":"DECIMAL","precision":5,"scale":6})",
           R"({"type":"DECIMAL","precision":5,"scale":-1})",
           R"({"type":"TIMESTAMP_WITHOUT_TIME_ZONE","precision":10})",
           R"({"type":"ARRAY"})",
           R"({"type":"MAP","children":[{"type":"INTEGER"}]})",
           R"({"type":"ROW","children":[{"type":"INTEGER"}],"names":["a","b"]})",
       }) {
    EXPECT_THAT([&] { Type::FromJson(Json::Parse(json)); },
                ThrowsMessage<InternalError>(HasSubstr("malformed type")))
        << json;
  }
}

}  // namespace
}  // namespace millrace
