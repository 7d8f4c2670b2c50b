#pragma once

#include <gradus/activation.hpp>
#include <gradus/gradient.hpp>
#include <gradus/perceptron.hpp>
#include <gradus/samples.hpp>
