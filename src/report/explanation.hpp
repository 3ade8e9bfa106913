#pragma once

#include <string>

#include "draw/picture.hpp"
#include "model/model.hpp"

namespace mogat::report {

inline constexpr const char* kAttentionMeaning =
    "Attention is the share of the readout that an atom receives. It sums to 1 and has no sign: it "
    "shows where the model looks, not whether the atom raises the prediction.";
inline constexpr const char* kOrderMeaning =
    "Order weights are MoGAT's weights for neighbourhoods of 1, 2, and more bonds.";
inline constexpr const char* kContributionMeaning =
    "A contribution is how far an atom moves the prediction up or down from the baseline, the "
    "prediction for the same skeleton with blank atoms (integrated gradients). Contributions sum "
    "to the prediction less the baseline.";

// Its first line gives the prediction and the baseline.
draw::Panel explained_panel(chem::Structure structure, std::string heading,
                            const Explanation& explanation);

}  // namespace mogat::report
