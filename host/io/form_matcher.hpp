// Gathers the rows of each form, and matches their landmarks between forms.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "host/io/form_block.hpp"

namespace facewright::io {

class FormMatcher {
 public:
  void start_file(const std::filesystem::path& path);
  void add(FormBlock& block);
  /// `id` goes to a form that has none.
  void end_file(const std::string& id, bool guessed_form_column);

  /// Throws InputError if a coordinate looks like a code for a missing value.
  FormSample finish(Units units) &&;

 private:
  struct Draft : FormStretch {
    std::size_t file = 0;
  };

  int label_number(const std::string& name);
  void join_single_rows();
  void set_odd_scales_aside();
  void sort_rows();
  std::span<const Index> rows_of(Index form) const;
  bool is_labelled(Index form) const;
  Index find_typical_form() const;
  void take_landmarks_from(Index typical, FormSample& sample);
  std::string place_landmarks(Index form, Index typical, std::span<Index> placed);
  void refuse_stray_codes(Units units) const;

  std::vector<std::string> files_;
  std::vector<Draft> drafts_;
  std::size_t first_draft_ = 0, first_row_ = 0;    ///< Of the last file
  std::unordered_map<std::string, int> draft_of_;  ///< By ID, within the last file

  std::vector<std::string> names_ = {""};
  std::unordered_map<std::string, int> number_of_ = {{"", 0}};  ///< By name, in lower case
  std::vector<int> slots_;                                      ///< Where each name stands in the typical form, or -1

  // For each row.
  std::vector<double> points_;
  std::vector<int> labels_, forms_;
  std::vector<Index> sorted_, starts_;

  Index matched_by_order_ = 0, with_extras_ = 0;
};

}  // namespace facewright::io
