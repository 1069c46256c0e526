#pragma once

#include <string>

namespace entrosim {

/// How a caller spells its options, so that a message's remedy is in its words.
struct OptionNames {
  std::string output = "'output'";
  std::string output_new = "NEW.h5 as 'output'";
  std::string overwrite = "'overwrite'";
  std::string prefix = ".";
  std::string assignment = " = ";
  std::string switched_on = " = true";

  std::string option(const std::string& name) const { return prefix + name; }
  std::string flag(const std::string& name) const { return option(name) + switched_on; }
  std::string with(const std::string& name, const std::string& value) const {
    return option(name) + assignment + value;
  }

  std::string elsewhere_or_afresh() const {
    return "choose another file with " + output + ", or replace it with " + overwrite;
  }
};

}  // namespace entrosim
