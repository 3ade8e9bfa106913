#pragma once

#include "model/model.hpp"

namespace mogat {

// Networks
ModelSpec attentivefp_spec();
ModelSpec gcn_spec();
ModelSpec weave_spec();
ModelSpec mpnn_spec();
ModelSpec dmpnn_spec();
ModelSpec hybrid_spec();

// Models of the whole molecule
ModelSpec trees_spec();
ModelSpec svm_spec();
ModelSpec mean_spec();

}  // namespace mogat
