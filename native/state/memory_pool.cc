#include "state/memory_pool.h"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <string>

#include "core/errors.h"

namespace millrace {
namespace {

constexpr size_t kFirstRegion = size_t{4} << 10;
constexpr size_t kHugePage = size_t{2} << 20;
constexpr size_t kLargestRegion = size_t{16} << 20;

// Only an aligned range gets huge pages, so map more than is needed and trim both ends.
char* MapHugePages(size_t size) {
  void* mapped =
      mmap(nullptr, size + kHugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) return nullptr;
  const auto address = reinterpret_cast<uintptr_t>(mapped);
  const size_t lead = RoundUp(address, kHugePage) - address;
  char* start = static_cast<char*>(mapped) + lead;
  if (lead != 0) munmap(mapped, lead);
  munmap(start + size, kHugePage - lead);
  madvise(start, size, MADV_HUGEPAGE);  // Small pages serve where this fails.
  return start;
}

void ReturnToSystem(char* start, size_t size) {
  if (size >= kHugePage) {
    munmap(start, size);
  } else {
    std::free(start);
  }
}

}  // namespace

MemoryPool::~MemoryPool() {
  for (const auto& [start, size] : reservations_) ReturnToSystem(start, size);
}

void MemoryPool::FreeRetired() {
  for (const Block& block : retired_) Free(block.address, block.size);
  retired_.clear();
  for (; !loans_.empty() && *loans_.front().ended; loans_.pop_front()) {
    for (const Block& block : loans_.front().retired) Free(block.address, block.size);
  }
}

std::shared_ptr<std::atomic<bool>> MemoryPool::OpenLoan() {
  loans_.push_back({std::make_shared<std::atomic<bool>>(false), {}});
  return loans_.back().ended;
}

size_t MemoryPool::RoundUpToClass(size_t size, size_t& size_class) {
  const size_t doublings = std::bit_width((size - 1) / kLargestExactBlock) - 1;
  const size_t step = kLargestExactBlock / 8 << doublings;
  const size_t steps = (size + step - 1) / step;  // From 9 to 16.
  size_class = kLargestExactBlock / 8 + 8 * doublings + steps - 8;
  return steps * step;
}

char* MemoryPool::AllocateLarge(size_t size) {
  if (size > kLargestClassBlock || !kReusesBlocks) return Reserve(size);
  size_t size_class = 0;
  const size_t rounded = RoundUpToClass(size, size_class);
  return Take(size_class, rounded);
}

void MemoryPool::FreeLarge(const void* block, size_t size) {
  if (size <= kLargestClassBlock && kReusesBlocks) {
    size_t size_class = 0;
    RoundUpToClass(size, size_class);
    return Give(size_class, block);
  }
  const auto reservation = reservations_.extract(static_cast<char*>(const_cast<void*>(block)));
  MILLRACE_CHECK(!reservation.empty(), "a block was freed twice");
  reserved_bytes_ -= reservation.mapped();
  ReturnToSystem(reservation.key(), reservation.mapped());
}

void MemoryPool::AddRegion(size_t least_size) {
  const size_t size = std::max(std::clamp(2 * region_size_, kFirstRegion, kLargestRegion),
                               std::bit_ceil(least_size));
  next_ = Reserve(size);
  room_ = region_size_ = size;
}

char* MemoryPool::Reserve(size_t size) {
  if (size >= kHugePage) size = RoundUp(size, kHugePage);
  char* start = size >= kHugePage ? MapHugePages(size) : static_cast<char*>(std::malloc(size));
  if (start == nullptr) {
    throw UserError("java.lang.IllegalStateException",
                    "Out of native memory: an operator's state holds " +
                        std::to_string(reserved_bytes_) + " bytes, and the system refused " +
                        std::to_string(size) + " more.");
  }
  try {
    reservations_.emplace(start, size);
  } catch (...) {
    ReturnToSystem(start, size);
    throw;
  }
  reserved_bytes_ += size;
  return start;
}

}  // namespace millrace
