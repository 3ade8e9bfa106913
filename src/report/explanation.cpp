#include "report/explanation.hpp"

#include <algorithm>
#include <cmath>

#include "report/text.hpp"

namespace mogat::report {

draw::Panel explained_panel(chem::Structure structure, std::string heading,
                            const Explanation& explanation) {
  const double size = std::max(std::abs(explanation.predicted), std::abs(explanation.baseline));
  const auto digits = size > 0.1 && size < 100 ? Digits(2) : Digits::for_size(size);
  return {.structure = std::move(structure),
          .heading = std::move(heading),
          .lines = {"predicted " + digits(explanation.predicted) + ", baseline " +
                    digits(explanation.baseline)},
          .attention = explanation.attention,
          .order_weights = explanation.order_weights,
          .contributions = explanation.contributions};
}

}  // namespace mogat::report
