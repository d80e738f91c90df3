"""The reader's arithmetic. BLAS would start threads for matrices this small, and PyTorch would not fit in memory."""

import numpy as np
from numpy.typing import NDArray

from tsuzume.languages.arrays import Ints, Weights, compiled

_HALF = np.float32(0.5)


@compiled
def embedded(features: Ints, embedding: NDArray[np.int8]) -> Weights:
    states = np.zeros((len(features), embedding.shape[1]), np.float32)
    for row in range(len(features)):
        for feature in features[row]:
            for unit in range(embedding.shape[1]):
                states[row, unit] += np.float32(embedding[feature, unit])
    return normalised(states)


@compiled
def normalised(states: Weights) -> Weights:
    for row in states:
        total = squares = np.float32(0)
        for unit in range(len(row)):
            total += row[unit]
            squares += row[unit] * row[unit]
        mean = total / np.float32(len(row))
        spread = np.float32(np.sqrt(abs(squares / len(row) - mean * mean) + 1e-5))
        for unit in range(len(row)):
            row[unit] = (row[unit] - mean) / spread
    return states


@compiled
def add_product(totals: Weights, inputs: Weights, weights: Weights) -> Weights:
    """`totals += inputs @ weights`, eight inputs at a time so that the totals are seldom reloaded."""
    for k in range(0, len(weights), 8):
        w = weights[k : k + 8]
        for row in range(len(inputs)):
            total, x = totals[row], inputs[row, k : k + 8]
            a, b, c, d, e, f, g, h = x[0], x[1], x[2], x[3], x[4], x[5], x[6], x[7]
            for u in range(len(total)):
                early = a * w[0, u] + b * w[1, u] + c * w[2, u] + d * w[3, u]
                total[u] += early + e * w[4, u] + f * w[5, u] + g * w[6, u] + h * w[7, u]
    return totals


@compiled
def affine(inputs: Weights, weights: Weights) -> Weights:
    """The last row of the weights is the bias."""
    totals = np.empty((len(inputs), weights.shape[1]), np.float32)
    for total in totals:
        for unit in range(len(total)):
            total[unit] = weights[-1, unit]
    return add_product(totals, inputs, weights[:-1])


@compiled
def _tanh(value: np.float32) -> np.float32:
    """Lambert's continued fraction, to within 0.0001. Unlike the library's, it runs on a vector at once."""
    x = min(max(value, np.float32(-4.97)), np.float32(4.97))
    square = x * x
    above = np.float32(135135) + square * (np.float32(17325) + square * (np.float32(378) + square))
    below = np.float32(135135) + square * (np.float32(62370) + square * (np.float32(3150) + square * np.float32(28)))
    return x * above / below


@compiled
def _sigmoid(value: np.float32) -> np.float32:
    return _HALF + _HALF * _tanh(_HALF * value)


@compiled
def two_way_lstm(states: Weights, entering: Weights, recurring: Weights) -> Weights:
    """One layer, with its input added back if it is as wide. The weights are given for each direction."""
    count, size = len(states), recurring.shape[1]
    outputs = states * _HALF if states.shape[1] == 2 * size else np.zeros((count, 2 * size), np.float32)
    for side in range(2):
        gates = affine(states, entering[side])
        cell, hidden = np.zeros(size, np.float32), np.zeros((1, size), np.float32)
        for step in range(count):
            row = count - 1 - step if side else step
            own = add_product(gates[row : row + 1], hidden, recurring[side])[0]
            enter, remain, value, leave = own[:size], own[size : 2 * size], own[2 * size : 3 * size], own[3 * size :]
            output = outputs[row, side * size :]
            for unit in range(size):
                cell[unit] = _sigmoid(remain[unit]) * cell[unit] + _sigmoid(enter[unit]) * _tanh(value[unit])
            for unit in range(size):
                hidden[0, unit] = _sigmoid(leave[unit]) * _tanh(cell[unit])
                output[unit] += hidden[0, unit]
    return normalised(outputs)
