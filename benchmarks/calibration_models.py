"""Models of the real records that calibration is measured on."""

import numpy as np


def line(alpha, beta, x):
    return alpha + beta * x


def misra1a(b1, b2, x):
    return b1 * -np.expm1(-b2 * x)


boxbod = misra1a


def chwirut1(b1, b2, b3, x):
    return np.exp(-b1 * x) / (b2 + b3 * x)


def eckerle4(b1, b2, b3, x):
    return b1 / b2 * np.exp(-(((x - b3) / b2) ** 2) / 2)


def kirby2(b1, b2, b3, b4, b5, x):
    return (b1 + x * (b2 + x * b3)) / (1 + x * (b4 + x * b5))


def hahn1(b1, b2, b3, b4, b5, b6, b7, x):
    return (b1 + x * (b2 + x * (b3 + x * b4))) / (1 + x * (b5 + x * (b6 + x * b7)))


def paris(m, log_c, length):
    """Cycles for a crack of 9 mm to reach `length`, in an infinite plate under 48.28 MPa."""
    power = 1 - m / 2
    return (length**power - 9**power) / (power * np.exp(log_c) * (48.28 * np.pi**0.5) ** m)


def hymod(capacity, shape, split, slow, quick, rain, evaporation):
    """Discharge in l/s from 1.783 km²: a soil store, then three quick tanks beside a slow one."""
    most = capacity / (shape + 1)
    soil, tanks, flows = np.zeros_like(most), np.zeros((4, *most.shape)), []
    for fall, demand in zip(rain, evaporation, strict=True):
        level = 1 - np.maximum(1 - soil / most, 0) ** (1 / (shape + 1)) + fall / capacity
        wetted = most * (1 - np.maximum(1 - level, 0) ** (shape + 1))
        excess, soil = (
            np.maximum(fall + soil - wetted, 0),
            wetted * np.maximum(1 - demand / most, 0),
        )
        flow = split * excess
        for tank in tanks[:3]:
            tank += flow
            tank -= (flow := quick * tank)
        tanks[3] += (1 - split) * excess
        flows.append(flow + slow * tanks[3])
        tanks[3] *= 1 - slow
    return np.hstack(flows) * 1.783e6 / 86_400
