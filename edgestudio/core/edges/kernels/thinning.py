"""Guo and Hall's thinning (1989), of 64 thresholds at once: each pixel is a word with one bit a threshold."""

import numpy as np

from edgestudio.core.edges.kernels.jit import helper, kernel

ZERO = np.uint64(0)
ONE = np.uint64(1)
ALL = ~ZERO


@helper
def _thin(words: np.ndarray, stride: int, pixels: np.ndarray, stop: np.ndarray) -> None:
    """Thins a padded, flat image in place. A pixel is looked at only in the two passes after a neighbour changes."""
    looks_left = np.zeros(words.size, np.uint8)
    active = np.empty(pixels.size + 1, np.uint32)
    changed = np.empty(pixels.size + 1, np.uint32)
    survivors = np.empty(pixels.size + 1, np.uint64)
    count = 0
    for pixel in pixels:
        if words[pixel]:
            active[count] = pixel
            looks_left[pixel] = 2
            count += 1
    row = np.uint64(stride)
    first_pass = True
    while count and not stop[0]:
        changes = kept = 0
        for i in range(count):
            p = np.uint64(active[i])
            nw, n, ne = words[p - row - ONE], words[p - row], words[p - row + ONE]
            w, e = words[p - ONE], words[p + ONE]
            sw, s, se = words[p + row - ONE], words[p + row], words[p + row + ONE]
            a1, a2, a3, a4 = e | ne, n | nw, w | sw, s | se
            b1, b2, b3, b4 = ne | n, nw | w, sw | s, se | e
            c1, c2, c3, c4 = ~e & b1, ~n & b2, ~w & b3, ~s & b4
            one_crossing = ((c1 | c2) ^ (c3 | c4)) & ~((c1 & c2) | (c3 & c4))
            two_of_a = (a1 & a2) | (a3 & a4) | ((a1 | a2) & (a3 | a4))
            two_of_b = (b1 & b2) | (b3 & b4) | ((b1 | b2) & (b3 | b4))
            surrounded = a1 & a2 & a3 & a4 & b1 & b2 & b3 & b4
            sheltered = (b1 | ~se) & e if first_pass else (b3 | ~nw) & w
            removed = words[p] & one_crossing & two_of_a & two_of_b & ~surrounded & ~sheltered
            changed[changes] = p
            survivors[changes] = words[p] ^ removed
            changes += removed != ZERO
            looks_left[p] -= 1
            active[kept] = p
            kept += looks_left[p] != 0
        for i in range(changes):
            words[changed[i]] = survivors[i]
        for i in range(changes):
            p = np.uint64(changed[i])
            for q in (p - row - ONE, p - row, p - row + ONE, p - ONE, p + ONE, p + row - ONE, p + row, p + row + ONE):
                alive = words[q] != ZERO
                active[kept] = q
                kept += alive & (looks_left[q] == 0)
                looks_left[q] = 2 if alive else looks_left[q]
        count = kept
        first_pass = not first_pass


@helper
def _lowest_bit(word: np.uint64) -> int:
    return int(np.float64(word & (~word + ONE)).view(np.int64) >> 52) - 1023


@kernel
def find_flips(
    shape: tuple[int, int],
    pixels: np.ndarray,
    births: np.ndarray,
    ignored: np.ndarray,
    steps: int,
    thin: bool,
    stop: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Lists, for each step, the pixels that turn on or off in the thinned map.

    Pixel `pixels[i]` is on from step `births[i]`. Returns the flips and where each step's begin; a flip is `i` for
    a pixel that arrives and `~i` for one that leaves.
    """
    height, width = shape
    stride = width + 2
    padded = np.empty(pixels.size, np.uint32)
    for i in range(pixels.size):
        padded[i] = pixels[i] + 2 * (pixels[i] // width) + stride + 1
    words = np.zeros((height + 2) * stride, np.uint64)
    was_on = np.zeros(pixels.size, np.uint8)
    toggles = np.empty(pixels.size, np.uint64)
    starts = np.zeros(steps + 1, np.int64)
    flips = np.empty(0, np.int32)
    for first in range(0, steps, 64):
        bits = min(64, steps - first)
        valid = ALL >> np.uint64(64 - bits)
        for i in range(pixels.size):
            if births[i] < first + bits:
                words[padded[i]] = (ALL << np.uint64(max(births[i] - first, 0))) & valid
        if thin:
            _thin(words, stride, padded, stop)
        cursors = np.zeros(bits, np.int64)
        for i in range(pixels.size):
            word = ZERO if ignored[i] else words[padded[i]]
            toggles[i] = rest = (word ^ ((word << ONE) | np.uint64(was_on[i]))) & valid
            was_on[i] = word >> np.uint64(63)
            while rest:
                cursors[_lowest_bit(rest)] += 1
                rest &= rest - ONE
        for bit in range(bits):
            starts[first + bit + 1] = starts[first + bit] + cursors[bit]
            cursors[bit] = starts[first + bit]
        longer = np.empty(starts[first + bits], np.int32)
        for i in range(flips.size):
            longer[i] = flips[i]
        flips = longer
        for i in range(pixels.size):
            rest = toggles[i]
            while rest:
                bit = _lowest_bit(rest)
                flips[cursors[bit]] = i if (words[padded[i]] >> np.uint64(bit)) & ONE else ~i
                cursors[bit] += 1
                rest &= rest - ONE
    return flips, starts
