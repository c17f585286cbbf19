// Works out from what a table's columns hold which of them name forms and landmarks.
#pragma once

#include <array>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "host/io/file.hpp"

namespace facewright::io {

/// A column whose fields are numbered in the order that they first appear.
struct KeyColumn {
  std::string name;
  std::vector<int> codes;       ///< For each row
  std::vector<double> numbers;  ///< For each code. NaN for a word
  std::unordered_map<std::string, int> code_of;

  void add(std::string field);
  Index distinct() const { return std::ssize(numbers); }
};

/// How the column of forms was come by. `none` has one field throughout.
enum class FormKey { none, guessed, usual, given };

struct KeyRoles {
  bool is_one_form = false;
  std::vector<std::size_t> labels;  ///< Those of the other columns that could each name the landmarks
};

/// For a table with no column of labels. Throws InputError if its rows could make forms in another way.
KeyRoles find_key_roles(const InputFile& file, const KeyColumn& form, FormKey key, std::span<const KeyColumn> others);

/// Whether the first of three bare columns looks more like landmarks' numbers than like their x.
bool may_number_landmarks(std::span<const std::array<double, 3>> rows);

}  // namespace facewright::io
