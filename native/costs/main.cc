// Prints each kernel's name and its number of rows, in the order of the calls to CountedWork.
#include <exception>
#include <iostream>

#include "core/errors.h"
#include "costs/kernels.h"

// Callgrind is told to count within this function, and to write the count when it returns.
extern "C" size_t CountedWork(const std::function<size_t()>& work) { return work(); }

namespace millrace {

void Count(std::string_view kernel, const std::function<size_t()>& work) {
  auto* volatile never_inlined = &CountedWork;
  MILLRACE_CHECK(never_inlined(work) > 0, std::string(kernel) + " has produced nothing");
  std::cout << kernel << '\t' << Bids::kRows << '\n';
}

}  // namespace millrace

int main() {
  try {
    const millrace::Bids bids;
    millrace::CountEdges(bids);
    millrace::CountOperators(bids);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
