#pragma once

#include <array>
#include <string_view>

namespace gradus {

enum class Activation { logit, tanh, relu, linear, step };

inline constexpr std::array kActivations{Activation::logit, Activation::tanh, Activation::relu,
                                         Activation::linear, Activation::step};

std::string_view name_of(Activation activation);

// Takes "sigmoid" for logit. Throws std::invalid_argument, listing the names, for an unknown one.
Activation activation_named(std::string_view name);

}  // namespace gradus
