#pragma once

#include <string>

namespace entrosim {

/// How a caller spells its options, so that a message's remedy is in its words.
struct OptionNames {
  std::string output = "'output'";
  std::string output_new = "NEW.h5 as 'output'";
  std::string overwrite = "'overwrite'";
  std::string resolution = "'resolution'";
  std::string discrete = "'discrete'";

  std::string elsewhere_or_afresh() const {
    return "choose another file with " + output + ", or replace it with " + overwrite;
  }
};

}  // namespace entrosim
