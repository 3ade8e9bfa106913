#pragma once

#include <vector>

#include "chem/records.hpp"
#include "chem/request.hpp"
#include "graph/dataset.hpp"

namespace mogat::chem {

// Reads, featurises and splits. Throws InputError for data that cannot be trained on.
Dataset load_dataset(const DataRequest& request, bool descriptors, int threads = 1);

// The steps of `load_dataset` around reading, for those who want to look at them apart.
void check_request(const DataRequest& request);
void check_targets(const Records& records);
std::vector<Split> make_splits(const Records& records, const DataRequest& request);

}  // namespace mogat::chem
