#include "core/errors.h"

namespace millrace {

void FailCheck(const char* file, int line, std::string_view message) {
  const std::string_view path = file;
  const std::string_view name = path.substr(path.rfind('/') + 1);
  throw InternalError(std::string(message) + " (" + std::string(name) + ":" + std::to_string(line) +
                      ")");
}

}  // namespace millrace
