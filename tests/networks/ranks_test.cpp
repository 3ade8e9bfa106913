// Run under mpirun: the ranks together must find what one finds alone.
#include <iostream>

#include "ops/fastest.hpp"
#include "ranks/ranks.hpp"
#include "tests/networks/fixtures.hpp"

namespace mogat::test {
namespace {

int count_differences(Group& group, const std::string& name) {
  const Data data(11);
  int differences = 0;
  // Shares of unequal size, then a batch that leaves some ranks with nothing.
  for (const auto batch : {std::span(data.rows), std::span(data.rows).last(group.size() - 1)}) {
    for (const auto* backend : {&ops::fastest_backend(Precision::fp32), &ops::twins()}) {
      Subject alone(name);
      Subject together(name);
      const auto expected = alone.gradient(alone.course(data).lesson(batch, 0), *backend);
      const auto actual =
          together.gradient(together.course(data, &group).lesson(batch, 0), *backend, &group);
      const double gradients = distance(actual, expected);
      // The parameters are equal, so this is the distance between the running statistics.
      const auto statistics = together.network->parameters.all()
                                  .sub(alone.network->parameters.all())
                                  .abs()
                                  .max()
                                  .item<double>();
      if (gradients < 1e-3 && statistics < 1e-4) continue;
      std::cerr << name << ", " << batch.size() << " molecules, rank " << group.rank()
                << ": gradients differ by " << gradients << ", statistics by " << statistics
                << '\n';
      ++differences;
    }
  }
  return differences;
}

}  // namespace
}  // namespace mogat::test

int main() {
  const auto ranks = mogat::join_ranks();
  const mogat::train::ComputeScope scope;
  int differences = 0;
  for (const auto& name : mogat::test::network_names())
    differences += mogat::test::count_differences(*ranks, name);
  return ranks->size() > 1 && differences == 0 ? 0 : 1;
}
