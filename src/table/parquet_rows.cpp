#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>
#include <arrow/scalar.h>
#include <arrow/util/utf8.h>
#include <parquet/arrow/reader.h>

#include <algorithm>

#include "core/error.hpp"
#include "table/rows.hpp"

namespace mogat::table {
namespace {

class ParquetRows : public Rows {
 public:
  explicit ParquetRows(const std::filesystem::path& path) : name_(path.string()) {
    parquet::ArrowReaderProperties properties;
    properties.set_batch_size(4096);
    properties.set_pre_buffer(false);  // which would hold the whole file
    parquet::arrow::FileReaderBuilder builder;
    check(builder.OpenFile(name_));
    file_ = take(builder.properties(properties)->Build());
    batches_ = take(file_->GetRecordBatchReader());
    rows_ = file_->parquet_reader()->metadata()->num_rows();
  }

  bool next(Row& row) override {
    while (!batch_ || at_ == batch_->num_rows()) {
      check(batches_->ReadNext(&batch_));
      if (!batch_) return false;
      check(batch_->ValidateFull());
      at_ = 0;
    }
    row = {.line = ++line_};
    for (const auto& column : batch_->columns()) row.cells.push_back(text(*column));
    if (std::ranges::count(row.cells, "") == std::ssize(row.cells))
      row.problem = "the row is empty";
    ++at_;
    return true;
  }

  std::optional<std::vector<std::string>> columns() const override {
    auto names = batches_->schema()->field_names();
    // pandas stores its row labels under this name.
    std::ranges::replace(names, std::string("__index_level_0__"), std::string());
    return names;
  }

  std::optional<double> progress() const override {
    return static_cast<double>(line_) / static_cast<double>(std::max<std::int64_t>(rows_, 1));
  }

 private:
  std::string text(const arrow::Array& column) const {
    auto cell = take(column.GetScalar(at_));
    if (cell->is_valid && cell->type->id() == arrow::Type::DICTIONARY) {
      cell = take(static_cast<const arrow::DictionaryScalar&>(*cell).GetEncodedValue());
    }
    if (!cell->is_valid) return {};
    const auto shown = cell->ToString();
    arrow::util::InitializeUTF8();
    return arrow::util::ValidateUTF8(shown) ? shown : "(binary)";
  }

  void check(const arrow::Status& status) const {
    if (!status.ok()) throw InputError(name_ + " cannot be read as Parquet: " + status.message());
  }

  template <class T>
  T take(arrow::Result<T> result) const {
    check(result.status());
    return result.MoveValueUnsafe();
  }

  std::string name_;
  std::unique_ptr<parquet::arrow::FileReader> file_;
  std::unique_ptr<arrow::RecordBatchReader> batches_;
  std::shared_ptr<arrow::RecordBatch> batch_;
  std::int64_t at_ = 0;
  std::int64_t line_ = 0;
  std::int64_t rows_ = 0;
};

}  // namespace

std::unique_ptr<Rows> parquet_rows(const std::filesystem::path& path) {
  try {
    return std::make_unique<ParquetRows>(path);
  } catch (const parquet::ParquetException& error) {
    throw InputError(path.string() + " cannot be read as Parquet: " + error.what());
  }
}

}  // namespace mogat::table
