// The gradient as an Eigen user writes it. The build renames Eigen's namespace for each instruction
// set.

#include <Eigen/Core>

#include "native/native.hpp"

namespace gradus::bench::GRADUS_ISA {
namespace {

template <class T>
using Column = Eigen::Matrix<T, Eigen::Dynamic, 1>;

template <class T>
auto column_at(T* values, std::size_t size) {
  using Plain = Column<std::remove_const_t<T>>;
  return Eigen::Map<std::conditional_t<std::is_const_v<T>, const Plain, Plain>>(
      values, static_cast<Eigen::Index>(size));
}

// Calls use(X) with the slab's features as an Eigen matrix.
template <class T, class Use>
void with_matrix(const Slab<T>& slab, Use use) {
  const Eigen::OuterStride<> stride(static_cast<Eigen::Index>(slab.stride));
  using ByColumn = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::ColMajor>;
  using ByRow = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  if (slab.by_column) {
    use(Eigen::Map<const ByColumn, 0, Eigen::OuterStride<>>(slab.features, slab.rows, slab.columns,
                                                            stride));
  } else {
    use(Eigen::Map<const ByRow, 0, Eigen::OuterStride<>>(slab.features, slab.rows, slab.columns,
                                                         stride));
  }
}

template <class T>
void product(const Slab<T>& slab) {
  with_matrix(slab, [&](const auto& x) {
    column_at(slab.z, slab.rows).noalias() = x * column_at(slab.weights + 1, slab.columns);
  });
}

template <class T>
double deltas_of_piece(const Slab<T>& slab, std::size_t first, std::size_t rows) {
  auto values = column_at(slab.z + first, rows);
  auto z = values.array();
  const auto targets = column_at(slab.targets + first, rows);
  const auto y = targets.array();
  const T bias = slab.weights[0];
  const auto finish = [&](const auto& derivative) {
    const double squares = (z - y).square().sum();
    z = (z - y) * derivative;
    slab.sums[0] += z.sum();
    return squares;
  };
  switch (slab.activation) {
    case Activation::logit:
      z = (1 + (-bias - z).exp()).inverse();
      return finish(z * (1 - z));
    case Activation::tanh:
      // Eigen 3's own tanh is a scalar call in double.
      if constexpr (sizeof(T) == 4) z = (z + bias).tanh();
      if constexpr (sizeof(T) == 8) z = 1 - 2 / (1 + (2 * (z + bias)).exp());
      return finish(1 - z.square());
    case Activation::relu: {
      const double squares = ((z + bias).max(T(0)) - y).square().sum();
      for (Eigen::Index i = 0; i < z.size(); ++i) {  // Eigen 3's select() is not vectorised.
        const T residual = z[i] + bias - y[i];
        z[i] = z[i] + bias >= 0 ? residual : 0;
      }
      slab.sums[0] += z.sum();
      return squares;
    }
    case Activation::step:
      for (Eigen::Index i = 0; i < z.size(); ++i) z[i] = z[i] + bias >= 0 ? 1 : 0;
      return finish(T(1));
    case Activation::linear:
      break;
  }
  z += bias;
  return finish(T(1));
}

// In pieces that stay in L1 through the several passes above.
template <class T>
double deltas(const Slab<T>& slab) {
  constexpr std::size_t kPieceRows = 1024;
  double squares = 0;
  for (std::size_t first = 0; first < slab.rows; first += kPieceRows) {
    squares += deltas_of_piece(slab, first,
                               slab.rows - first < kPieceRows ? slab.rows - first : kPieceRows);
  }
  return squares;
}

template <class T>
double gradient(const Slab<T>& slab, std::size_t block_rows) {
  double squares = 0;
  for (std::size_t first = 0; first < slab.rows; first += block_rows) {
    Slab<T> block = slab;
    block.features += slab.by_column ? first : first * slab.stride;
    block.targets += first;
    block.rows = slab.rows - first < block_rows ? slab.rows - first : block_rows;
    product(block);
    squares += deltas(block);
    with_matrix(block, [&](const auto& x) {
      column_at(slab.sums + 1, slab.columns).noalias() +=
          x.transpose() * column_at(block.z, block.rows);
    });
  }
  return squares;
}

}  // namespace

extern constinit const ForBothTypes<EigenLoops> kEigenLoops{
    {gradient<float>, product<float>, deltas<float>},
    {gradient<double>, product<double>, deltas<double>}};

}  // namespace gradus::bench::GRADUS_ISA
