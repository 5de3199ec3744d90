// Lets a standard container keep its nodes in the tables' pool.
#pragma once

#include <memory_resource>

#include "state/table.h"

namespace millrace {

class PoolResource final : public std::pmr::memory_resource {
 public:
  explicit PoolResource(const TableContext& context) : context_(context) {}

 private:
  void* do_allocate(size_t size, size_t /*alignment*/) override {
    return context_.pool->Allocate(size);
  }
  void do_deallocate(void* node, size_t size, size_t /*alignment*/) override {
    context_.pool->Free(node, size);
  }
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  const TableContext& context_;
};

}  // namespace millrace
