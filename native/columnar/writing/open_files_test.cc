#include "columnar/writing/open_files.h"

#include <arrow/io/memory.h>
#include <gmock/gmock.h>
#include <parquet/column_reader.h>
#include <parquet/file_reader.h>

#include <functional>
#include <map>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/errors.h"

namespace millrace::writing {
namespace {

class Memory final : public Destination {
 public:
  void Select(int64_t file) override { selected_ = file; }
  void Write(std::string_view bytes) override {
    if (selected_ == broken) throw std::range_error("the disk is full");
    files[selected_].append(bytes);
  }
  void Flush() override {}

  std::map<int64_t, std::string> files;
  int64_t broken = -1;

 private:
  int64_t selected_ = 0;
};

// One column of strings, which may not be NULL.
WriteSpec StringSpec() {
  WriteSpec spec;
  spec.type = Type::Row({Type::Of(TypeId::kVarbinary)});
  spec.fields = {0};
  SchemaNode& node = spec.root.children.emplace_back();
  node.name = node.path = "v";
  node.leaf = 0;
  spec.leaves = {{.path = "v", .physical = Physical::kBinary, .dictionary = true}};
  spec.codec = Codec::kSnappy;
  spec.row_group_bytes = 128 << 20;
  spec.page_bytes = spec.dictionary_bytes = 1 << 20;
  spec.page_rows = 20'000;
  spec.statistics_length = spec.column_index_length = 64;
  return spec;
}

class OpenFilesTest : public testing::Test {
 protected:
  ~OpenFilesTest() override { BudgetOfThisThread() = nullptr; }

  void Write(OpenFiles& files, int64_t file, int count, const std::function<std::string()>& make) {
    std::vector<std::string>& all = written_[file];
    for (int i = 0; i < count; ++i) all.push_back(make());
    std::vector<std::string_view> views(all.end() - count, all.end());
    const Column column{.values = views.data(), .layout = Layout::kBytes};
    files.Write(file, Batch::Of({&column, 1}, count), memory_);
  }

  std::string Noise(size_t size) {
    std::string bytes;
    while (bytes.size() < size) AppendWord<uint64_t>(random_(), bytes);
    return bytes;
  }

  // Also checks with Parquet C++'s reader that the file has what was written.
  std::shared_ptr<parquet::FileMetaData> Finish(OpenFiles& files, int64_t file) {
    files.Finish(file, memory_);
    const auto reader = parquet::ParquetFileReader::Open(std::make_shared<arrow::io::BufferReader>(
        std::make_shared<arrow::Buffer>(memory_.files[file])));
    std::vector<std::string> read;
    for (int group = 0; group < reader->metadata()->num_row_groups(); ++group) {
      const auto column =
          std::static_pointer_cast<parquet::ByteArrayReader>(reader->RowGroup(group)->Column(0));
      parquet::ByteArray value;
      for (int64_t count = 0; column->ReadBatch(1, nullptr, nullptr, &value, &count) > 0;) {
        read.emplace_back(std::string_view(value));
      }
    }
    EXPECT_TRUE(read == written_[file]) << "file " << file;
    return reader->metadata();
  }

  // Of the first row group.
  static int PagesOf(const parquet::FileMetaData& file, parquet::Encoding::type encoding) {
    const auto chunk = file.RowGroup(0)->ColumnChunk(0);
    for (const parquet::PageEncodingStats& pages : chunk->encoding_stats()) {
      if (pages.page_type == parquet::PageType::DATA_PAGE && pages.encoding == encoding) {
        return pages.count;
      }
    }
    return 0;
  }

  Memory memory_;
  std::map<int64_t, std::vector<std::string>> written_;
  std::mt19937_64 random_{1};
};

TEST_F(OpenFilesTest, AThousandFilesKeepToTheBudgetAndGiveItBack) {
  OpenFiles files(StringSpec());
  for (int file = 0; file < 1000; ++file) files.Open();
  const auto budget = BudgetOfThisThread() = std::make_shared<MemoryBudget>(8 << 20);
  for (int turn = 0; turn < 6000; ++turn) {
    Write(files, turn % 1000, 10, [&] { return Noise(400); });
  }
  for (int file = 0; file < 1000; ++file) EXPECT_LE(Finish(files, file)->num_row_groups(), 6);
  EXPECT_GT(budget->peak(), budget->limit() / 2);
  EXPECT_LE(budget->peak(), budget->limit());
  EXPECT_LT(budget->used(), 1 << 20);
}

TEST_F(OpenFilesTest, TheLargestFileEndsItsRowGroup) {
  BudgetOfThisThread() = std::make_shared<MemoryBudget>(8 << 20);
  OpenFiles files(StringSpec());
  const int64_t small = files.Open();
  const int64_t large = files.Open();
  for (int turn = 0; turn < 100; ++turn) {
    Write(files, large, 100, [&] { return Noise(1000); });
    Write(files, small, 1, [&] { return Noise(1000); });
  }
  EXPECT_EQ(Finish(files, small)->num_row_groups(), 1);
  EXPECT_GT(Finish(files, large)->num_row_groups(), 1);
}

TEST_F(OpenFilesTest, AFileThatFailsInAnothersTurnGetsNoFooter) {
  BudgetOfThisThread() = std::make_shared<MemoryBudget>(1 << 20);
  OpenFiles files(StringSpec());
  const int64_t small = files.Open();
  const int64_t large = memory_.broken = files.Open();
  Write(files, large, 700, [&] { return Noise(1000); });
  EXPECT_THROW(Write(files, small, 300, [&] { return Noise(1000); }), std::range_error);
  memory_.broken = -1;
  EXPECT_THROW(files.Finish(large, memory_), UserError);
  EXPECT_EQ(memory_.files[large], "");
}

TEST_F(OpenFilesTest, RowGroupsAndPagesEndNearTheirSizes) {
  WriteSpec spec = StringSpec();
  spec.page_bytes = 100'000;
  spec.row_group_bytes = 1'000'000;
  OpenFiles files(spec);
  const int64_t file = files.Open();
  Write(files, file, 4000, [&] { return Noise(800); });
  const auto footer = Finish(files, file);
  EXPECT_EQ(footer->num_row_groups(), 4);
  EXPECT_NEAR(footer->RowGroup(0)->total_compressed_size(), 1'000'000, 5000);
  EXPECT_THAT(PagesOf(*footer, parquet::Encoding::PLAIN), testing::AnyOf(10, 11));
}

TEST_F(OpenFilesTest, ADictionaryLastsWhileItPaysAndFits) {
  WriteSpec spec = StringSpec();
  spec.page_rows = 1000;
  spec.dictionary_bytes = 20'000;
  OpenFiles files(spec);
  const auto few = [&] { return std::to_string(random_() % 100); };
  const auto many = [&] { return Noise(8); };

  const int64_t unique = files.Open();
  Write(files, unique, 1000, many);
  Write(files, unique, 1000, few);
  EXPECT_FALSE(Finish(files, unique)->RowGroup(0)->ColumnChunk(0)->has_dictionary_page());

  // It fills in the middle of the fourth page, some of whose values are indices by then.
  const int64_t growing = files.Open();
  Write(files, growing, 1700, few);
  for (int i = 0; i < 33; ++i) Write(files, growing, 100, many);
  const auto footer = Finish(files, growing);
  EXPECT_EQ(PagesOf(*footer, parquet::Encoding::PLAIN_DICTIONARY), 3);
  EXPECT_EQ(PagesOf(*footer, parquet::Encoding::PLAIN), 2);
}

}  // namespace
}  // namespace millrace::writing
