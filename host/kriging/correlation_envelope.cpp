#include "host/kriging/correlation_envelope.hpp"

#include <algorithm>

namespace facewright {

CorrelationEnvelope::CorrelationEnvelope(const Executor& executor, const DenseSites& sites, Envelope envelope,
                                         std::function<void()> pulse)
    : executor_(executor),
      sites_(sites),
      envelope_(std::move(envelope)),
      pulse_(std::move(pulse)),
      lead_(envelope_.greatest_height() * envelope_.tile),
      starts_{0},
      entries_(executor, sites.count(), 1, entries_needed(envelope_)) {
  for (Index panel = 0; panel < envelope_.panels(); ++panel) {
    starts_.push_back(starts_.back() + envelope_.height(panel) * envelope_.tile);
  }
}

Index CorrelationEnvelope::entries_needed(const Envelope& envelope) {
  return envelope.entries() + envelope.greatest_height() * envelope.tile;
}

Matrices CorrelationEnvelope::panel_at(Index panel, Index offset) const {
  const Matrices& all = entries_.view();
  return {all.data + offset + starts_[panel],
          envelope_.height(panel),
          envelope_.tile,
          envelope_.tile,
          all.count,
          all.batch_stride};
}

void CorrelationEnvelope::fill() {
  if (holds_matrix_) return;
  side_by_side(executor_, envelope_.panels(),
               [&](Index panel) { sites_.correlate(panel * envelope_.tile, matrix_panel(panel)); });
  holds_matrix_ = true;
}

MatrixBatch CorrelationEnvelope::times(const ConstMatrices& vectors) {
  fill();
  pulse_();
  const Index tile = envelope_.tile;
  MatrixBatch images(executor_, vectors.count, vectors.rows, vectors.columns);
  // From the last panel up, so that each sets its own rows before the earlier ones add to them.
  for (Index panel = envelope_.panels() - 1; panel >= 0; --panel) {
    const Index first = panel * tile, end = envelope_.ends[panel];
    const Matrices entries = matrix_panel(panel);
    multiply(executor_, images.view().row_range(first, first + tile), entries.transpose(),
             vectors.row_range(first, end));
    multiply(executor_, images.view().row_range(first + tile, end), entries.row_range(tile, entries.rows),
             vectors.row_range(first, first + tile), Update::add);
  }
  return images;
}

Array<int> CorrelationEnvelope::factor(std::span<const double> shifts) {
  constexpr Index panels_between_looks = 8;
  fill();
  holds_matrix_ = false;
  const Index tile = envelope_.tile;
  const Buffer<double> placed_shifts = upload(executor_, shifts);
  Buffer<int> failed = upload(executor_, std::vector<int>(shifts.size()));
  for (Index panel = 0; panel < envelope_.panels(); ++panel) {
    pulse_();
    const Matrices source = matrix_panel(panel), target = factor_panel(panel), inverse = target.row_range(0, tile);
    kernels::run(executor_,
                 kernels::InverseFactorTask{source.row_range(0, tile), inverse, placed_shifts.data(), failed.data()});
    multiply(executor_, target.row_range(tile, target.rows), source.row_range(tile, source.rows), inverse.transpose());
    update_later_panels(panel);
    if ((panel + 1) % panels_between_looks == 0 && !std::ranges::contains(download(executor_, failed), 0)) break;
  }
  return download(executor_, failed);
}

void CorrelationEnvelope::update_later_panels(Index panel) const {
  const Matrices columns = factor_panel(panel);
  const auto update = [&](Index distance) {
    const Matrices below = columns.row_range((distance + 1) * envelope_.tile, columns.rows);
    const Index width = std::min(envelope_.tile, below.rows);
    multiply(executor_, matrix_panel(panel + distance + 1).row_range(0, below.rows).column_range(0, width), below,
             below.row_range(0, width).transpose(), Update::subtract);
  };
  side_by_side(executor_, (columns.rows - 1) / envelope_.tile, update);
}

MatrixBatch CorrelationEnvelope::solve_forward(MatrixBatch vectors, Index first_row) const {
  pulse_();
  const Index tile = envelope_.tile;
  const Matrices left = vectors.view();
  MatrixBatch solved(executor_, left.count, left.rows, left.columns);
  for (Index panel = first_row / tile; panel < envelope_.panels(); ++panel) {
    const Index first = panel * tile;
    const Matrices entries = factor_panel(panel), own = solved.view().row_range(first, first + tile);
    multiply(executor_, own, entries.row_range(0, tile), left.row_range(first, first + tile));
    multiply(executor_, left.row_range(first + tile, envelope_.ends[panel]), entries.row_range(tile, entries.rows), own,
             Update::subtract);
  }
  return solved;
}

MatrixBatch CorrelationEnvelope::solve_backward(MatrixBatch vectors) const {
  const Index tile = envelope_.tile;
  const Matrices left = vectors.view();
  MatrixBatch solved(executor_, left.count, left.rows, left.columns);
  for (Index panel = envelope_.panels() - 1; panel >= 0; --panel) {
    const Index first = panel * tile;
    const Matrices entries = factor_panel(panel), own = left.row_range(first, first + tile);
    multiply(executor_, own, entries.row_range(tile, entries.rows).transpose(),
             solved.view().row_range(first + tile, envelope_.ends[panel]), Update::subtract);
    multiply(executor_, solved.view().row_range(first, first + tile), entries.row_range(0, tile).transpose(), own);
  }
  return solved;
}

}  // namespace facewright
