#pragma once

#include "tools/lowerc/input/file_kinds.h"

namespace lowerc::driver {

struct Loaded : frontends::Lowered {
  const frontends::Frontend* frontend = nullptr;
};

/// Reads the files of the command line into one verified model, with only the properties that are asked for.
/// `request` has what a run asks of the model beyond the command line.
Loaded loadInputs(const Options& options, ir::Warnings& warnings, frontends::Request request = {});
inline ir::Model loadModel(const Options& options, ir::Warnings& warnings, frontends::Request request = {}) {
  return loadInputs(options, warnings, std::move(request)).model;
}

/// Adds the bounds and options of the command line.
void addSettings(const Options& options, const frontends::Frontend& frontend, frontends::Request& request);
/// Sets the level of optimisation, if the language of the files has one.
Options withDefaultsOfLanguage(Options options);

} // namespace lowerc::driver
