#pragma once

#include <functional>
#include <optional>

#include "predict/chunk.hpp"

namespace mogat::predict {

// Takes the chunks in order and one at a time, with the share of the input read where it is known.
using Consume = std::function<void(const PredictedChunk& chunk, std::optional<double> progress)>;

// Predicts all of a table, holding only a few chunks a thread. The chunks are the same for any
// number of threads. If the table cannot be read to its end, the rows before the fault are still
// consumed, and then its InputError is thrown.
void stream(table::Table& table, const ChunkPredictor& predict, int threads,
            const Consume& consume);

}  // namespace mogat::predict
