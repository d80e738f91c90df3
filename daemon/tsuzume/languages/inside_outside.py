"""Posteriors of dependencies, by inside-outside over a stochastic dependency grammar.

The rules are α → βα and α → αβ: a head α takes a dependent β on its left or right. Each non-terminal is refined by
the phrase that heads it, so a rule's weight can depend on the words of both. Spans are split at their heads (Eisner's
form), which keeps the work cubic. A head-final language gives every α → αβ the weight zero.
"""

import numpy as np

from tsuzume.languages.arrays import Floats, compiled

# A rule this far below its dependent's best still counts, so that some tree always has weight.
FLOOR = -30.0


@compiled
def head_posteriors(scores: Floats) -> Floats:
    """P(phrase d depends on h) over all projective trees with one root.

    `scores[d, h]` is the rule's log weight, or -inf if there is no such rule; column `n` is the root.
    """
    n = len(scores)
    weight = np.zeros((n, n + 1))
    for d in range(n):
        best = scores[d].max()
        for h in range(n + 1):
            if scores[d, h] > -np.inf and h != d:
                weight[d, h] = np.exp(max(scores[d, h] - best, FLOOR))

    # Inside. `whole[h, e]`: h with all its dependents on one side, as far as e. `linked[h, d]`: from h to its
    # dependent d.
    whole, linked = np.eye(n), np.zeros((n, n))
    for width in range(1, n):
        for s in range(n - width):
            t = s + width
            total = 0.0
            for r in range(s, t):
                total += whole[s, r] * whole[t, r + 1]
            linked[s, t] = total * weight[t, s]
            linked[t, s] = total * weight[s, t]
            rightward = leftward = 0.0
            for r in range(s, t):
                rightward += linked[s, r + 1] * whole[r + 1, t]
                leftward += linked[t, r] * whole[r, s]
            whole[s, t], whole[t, s] = rightward, leftward
    sentence = 0.0
    for root in range(n):
        sentence += weight[root, n] * whole[root, 0] * whole[root, n - 1]

    # Outside, already divided by the sentence's total weight.
    posterior = np.zeros((n, n + 1))
    if sentence == 0:  # every tree's weight underflowed: each phrase's own preference is the best there is
        posterior += weight / weight.sum(axis=1).reshape(n, 1)
        return posterior
    around_whole, around_linked = np.zeros((n, n)), np.zeros((n, n))
    for root in range(n):
        share = weight[root, n] / sentence
        posterior[root, n] = share * whole[root, 0] * whole[root, n - 1]
        around_whole[root, 0] += share * whole[root, n - 1]
        around_whole[root, n - 1] += share * whole[root, 0]
    for width in range(n - 1, 0, -1):
        for s in range(n - width):
            t = s + width
            rightward, leftward = around_whole[s, t], around_whole[t, s]
            for r in range(s, t):
                around_linked[s, r + 1] += rightward * whole[r + 1, t]
                around_whole[r + 1, t] += rightward * linked[s, r + 1]
                around_linked[t, r] += leftward * whole[r, s]
                around_whole[r, s] += leftward * linked[t, r]
            posterior[t, s] = around_linked[s, t] * linked[s, t]
            posterior[s, t] = around_linked[t, s] * linked[t, s]
            around = around_linked[s, t] * weight[t, s] + around_linked[t, s] * weight[s, t]
            for r in range(s, t):
                around_whole[s, r] += around * whole[t, r + 1]
                around_whole[t, r + 1] += around * whole[s, r]
    return posterior
