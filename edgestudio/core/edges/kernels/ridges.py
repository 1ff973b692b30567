"""Loops over the ridge of a map: non-maximum suppression, and hysteresis at every threshold."""

import numpy as np

from edgestudio.core.edges.kernels.jit import kernel

F = np.float32
U = np.uint64


@kernel
def suppress(edges: np.ndarray, smooth: np.ndarray, radius: int, margin: float) -> np.ndarray:
    """Zeroes the pixels that a neighbour across the ridge beats. The direction comes from the Hessian of `smooth`."""
    height, width = edges.shape
    kept = np.zeros((height, width), np.float32)
    x_limit, y_limit = F(max(width - 1.001, 0)), F(max(height - 1.001, 0))

    def share(low: int, high: int) -> np.float32:
        return F(0.5) if high - low == 2 else F(1)

    def along_x(y: int, x: int) -> np.float32:
        left, right = max(x - 1, 0), min(x + 1, width - 1)
        return (smooth[U(y), U(right)] - smooth[U(y), U(left)]) * share(left, right)

    def along_y(y: int, x: int) -> np.float32:
        up, down = max(y - 1, 0), min(y + 1, height - 1)
        return (smooth[U(down), U(x)] - smooth[U(up), U(x)]) * share(up, down)

    def sample(y: np.float32, x: np.float32) -> np.float32:
        y, x = min(max(y, F(0)), y_limit), min(max(x, F(0)), x_limit)
        y0, x0 = int(y), int(x)
        y1, x1 = min(y0 + 1, height - 1), min(x0 + 1, width - 1)
        dy, dx = y - F(y0), x - F(x0)
        top = edges[U(y0), U(x0)] * (F(1) - dx) + edges[U(y0), U(x1)] * dx
        bottom = edges[U(y1), U(x0)] * (F(1) - dx) + edges[U(y1), U(x1)] * dx
        return top * (F(1) - dy) + bottom * dy

    columns = np.empty(width + 1, np.int64)
    cosines, sines = np.empty(width, np.float32), np.empty(width, np.float32)
    for y in range(height):
        up, down = max(y - 1, 0), min(y + 1, height - 1)
        count = 0
        for x in range(width):
            columns[count] = x
            count += edges[y, x] != 0
        for i in range(count):
            x = columns[i]
            left, right = max(x - 1, 0), min(x + 1, width - 1)
            xx = (along_x(y, right) - along_x(y, left)) * share(left, right)
            xy = (along_y(y, right) - along_y(y, left)) * share(left, right)
            yy = (along_y(down, x) - along_y(up, x)) * share(up, down)
            # Samples lie on both sides, so the direction (cos O, sin O) is needed only up to its sign.
            cosines[i], sines[i] = xx + F(1e-5), yy * (F(xy < 0) - F(xy > 0))
        for i in range(count):
            length = max(np.sqrt(cosines[i] * cosines[i] + sines[i] * sines[i]), F(1e-30))
            cosines[i] /= length
            sines[i] /= length
        for d in range(1, radius + 1):
            survivors = 0
            for i in range(count):
                x, cosine, sine = columns[i], cosines[i], sines[i]
                dy, dx = F(d) * sine, F(d) * cosine
                rival = max(sample(F(y) + dy, F(x) + dx), sample(F(y) - dy, F(x) - dx))
                columns[survivors], cosines[survivors], sines[survivors] = x, cosine, sine
                survivors += edges[U(y), U(x)] * F(margin) >= rival
            count = survivors
        for i in range(count):
            kept[y, columns[i]] = edges[y, columns[i]]
    return kept


@kernel
def reconstruct(
    shape: tuple[int, int], pixels: np.ndarray, seeds: np.ndarray, caps: np.ndarray, order: np.ndarray
) -> np.ndarray:
    """Grey reconstruction of `seeds` under `caps`, over the 8-connected `pixels`; `order` is highest seed first."""
    height, width = shape
    stride = width + 2
    numbers = np.full((height + 2) * stride, -1, np.int32)
    padded = np.empty(pixels.size, np.int64)
    values = np.empty(pixels.size, np.float64)
    for i in range(pixels.size):
        padded[i] = pixels[i] + 2 * (pixels[i] // width) + stride + 1
        numbers[padded[i]] = i
        values[i] = seeds[i]
    waiting = np.zeros(pixels.size, np.bool_)
    stack = np.empty(pixels.size, np.int64)
    for seed in order:
        if values[seed] > seeds[seed]:
            continue
        stack[0] = seed
        size = 1
        while size:
            size -= 1
            i = stack[size]
            waiting[i] = False
            for offset in (-stride - 1, -stride, -stride + 1, -1, 1, stride - 1, stride, stride + 1):
                j = numbers[U(padded[i] + offset)]
                if j >= 0 and min(values[i], caps[j]) > values[j]:
                    values[j] = min(values[i], caps[j])
                    if not waiting[j]:
                        waiting[j] = True
                        stack[size] = j
                        size += 1
    return values
