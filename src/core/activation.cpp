#include <gradus/activation.hpp>

#include "core/arguments.hpp"

namespace gradus {

std::string_view name_of(Activation activation) {
  switch (activation) {
    case Activation::logit:
      return "logit";
    case Activation::tanh:
      return "tanh";
    case Activation::relu:
      return "relu";
    case Activation::linear:
      return "linear";
    case Activation::step:
      return "step";
  }
  throw std::invalid_argument("no activation has the number " +
                              std::to_string(static_cast<int>(activation)));
}

Activation activation_named(std::string_view name) {
  if (name == "sigmoid") return Activation::logit;
  for (const Activation activation : kActivations) {
    if (name_of(activation) == name) return activation;
  }
  core::throw_unknown("activation", name, kActivations, name_of);
}

}  // namespace gradus
