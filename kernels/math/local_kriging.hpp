// Kriging one place from its neighbours.
//
// Beneath their correlation matrix stand more rows: the correlations with the place, the values, and the drift's terms.
// Factoring the matrix solves for those rows too, and their products with each other hold the estimate and its
// variance.
#pragma once

#include "kernels/math/correlation.hpp"
#include "kernels/math/sweep.hpp"

namespace facewright::kernels::inline FW_TARGET {

enum BorderRow { place_row, value_row, constant_row, x_row, y_row, border_rows };

template <class Value>
struct LocalSystem {
  template <class Memory>
  FW_INLINE LocalSystem(Memory& memory, int neighbours)
      : entries(memory.template take<Value>(triangle(neighbours) + border_rows * neighbours)), order(neighbours) {}

  FW_INLINE Value* row(int i) const {
    return entries + (i < order ? triangle(i) : triangle(order) + (i - order) * order);
  }
  FW_INLINE Value* border(int which) const { return row(order + which); }

  Value* entries;
  int order;
};

template <class Value>
struct LocalEstimate {
  Value estimate, variance;
  Outcome<Value> outcome;
};

/// Makes the neighbourhood's breadth the unit of length, and returns it.
template <class Team, class Value>
FW_INLINE Value rescale_neighbourhood(const Team& team, Value* x, Value* y, int count) {
  Value reach = 0.0;
  FW_SHARE(team, i, count) reach = greater(reach, square(x[i] - x[0]) + square(y[i] - y[0]));
  reach = greatest(team, reach);
  team.sync();
  const Value breadth = select(reach > 0.0, 2.0 * root(reach), Value(1.0)), scale = 1.0 / breadth;
  FW_SHARE(team, i, count) {
    x[i] *= scale;
    y[i] *= scale;
  }
  team.sync();
  return breadth;
}

/// Cholesky by columns, down to `rows`. A thread takes `Rows` rows at once, which share their loads of the pivot's row.
template <int Rows, class Team, class Value>
FW_INLINE void factor_with_border(const Team& team, const LocalSystem<Value>& system, int rows, double least_pivot,
                                  Outcome<Value>& outcome) {
  for (int j = 0; j < system.order; ++j) {
    const Value* const pivot_row = system.row(j);
    FW_SHARE(team, group, divide_up(rows - j, Rows)) {
      Value* own[Rows];
      Value sums[Rows];
      FW_UNROLL
      for (int r = 0; r < Rows; ++r) {
        own[r] = system.row(lesser(j + group * Rows + r, rows - 1));
        sums[r] = own[r][j];
      }
      for (int k = 0; k < j; ++k) {
        FW_UNROLL
        for (int r = 0; r < Rows; ++r) sums[r] -= own[r][k] * pivot_row[k];
      }
      FW_UNROLL
      for (int r = 0; r < Rows; ++r) own[r][j] = sums[r];
    }
    team.sync();
    outcome.require(pivot_row[j] > least_pivot, Status::coincident_points);
    const Value scale = reciprocal_root(greater(pivot_row[j], Value(least_pivot)));
    FW_SHARE(team, below, rows - j - 1) system.row(j + 1 + below)[j] *= scale;
    team.sync();
  }
}

/// Eliminates the drift from the products of the border's rows. The place is the origin, where the drift is (1, 0, 0).
template <int Borders, class Team, class Value>
FW_INLINE void read_border(const Team& team, const LocalSystem<Value>& system, LocalEstimate<Value>& result) {
  constexpr double least_flatness = 1e-10;
  Value products[Borders][Borders] = {};
  FW_SHARE(team, i, system.order) {
    Value column[Borders];
    FW_UNROLL
    for (int a = 0; a < Borders; ++a) column[a] = system.border(a)[i];
    add_outer_product(products, column, column);
  }
  FW_UNROLL
  for (int a = 0; a < Borders; ++a) {
    FW_UNROLL
    for (int b = 0; b <= a; ++b) products[a][b] = products[b][a] = sum(team, products[a][b]);
  }
  products[place_row][constant_row] = products[constant_row][place_row] -= 1.0;
  Value spread = 0.0;
  if constexpr (Borders > y_row) spread = products[x_row][x_row] + products[y_row][y_row];
  FW_UNROLL
  for (int k = constant_row; k < Borders; ++k) {
    if (k > constant_row) result.outcome.require(products[k][k] > least_flatness * spread, Status::collinear_points);
    Value column[Borders], scaled[Borders];
    const Value inverse = -1.0 / products[k][k];
    FW_UNROLL
    for (int a = 0; a < Borders; ++a) scaled[a] = (column[a] = products[a][k]) * inverse;
    add_outer_product(products, scaled, column);
  }
  result.estimate = products[value_row][place_row];
  result.variance -= products[place_row][place_row];
}

/// On entry the border holds each neighbour's value, and its x and y from the place.
template <int Rows, class Team, class Value>
FW_INLINE LocalEstimate<Value> krige_locally(const Team& team, const LocalKrigingTask& task,
                                             const LocalSystem<Value>& system) {
  const int order = system.order;
  Value *const x = system.border(x_row), *const y = system.border(y_row);
  Value sill = 1.0;
  if (task.shape == VariogramShape::linear || task.shape == VariogramShape::thin_plate)
    sill = sill_growth(task.shape, rescale_neighbourhood(team, x, y, order));
  const Value own_variance = 1.0 + task.nugget / sill;
  FW_SHARE(team, i, order) {
    Value* const row = system.row(i);
    const Value row_x = x[i], row_y = y[i];
    for (int j = 0; j < i; ++j) row[j] = correlation(task.shape, row_x - x[j], row_y - y[j]);
    row[i] = own_variance;
    system.border(place_row)[i] = correlation(task.shape, row_x, row_y);
    system.border(constant_row)[i] = 1.0;
  }
  team.sync();

  LocalEstimate<Value> result{0.0, own_variance, {}};
  factor_with_border<Rows>(team, system, order + (task.linear_drift ? border_rows : x_row), task.least_pivot,
                           result.outcome);
  task.linear_drift ? read_border<border_rows>(team, system, result) : read_border<x_row>(team, system, result);
  result.variance *= sill;
  return result;
}

}  // namespace facewright::kernels::inline FW_TARGET
