"""Simulated caregivers that differ as people do."""

from typing import Any

RESPONSE_RATE = (0.53, 0.89, 0.92)
"""The corners of a triangular distribution. Howard and Messum's (2014) caregivers answered from
53 to 92% of sounds, and this peak gives their mean of 78%."""
STRICTNESS = (0.4, 0.8)
ERROR_RATE = (0.0, 0.1)
"""The papers measure neither of these. The ranges are our own choice."""


def differing_caregivers(count: int) -> dict[str, dict[str, Any]]:
    """The settings of each, by name. They cover the ranges evenly, and more only add to them."""
    from scipy.stats import qmc, triang  # Slow to import.

    points = qmc.Halton(3, scramble=False).fast_forward(1).random(count)
    low, peak, high = RESPONSE_RATE
    rates = triang.ppf(points[:, 0], (peak - low) / (high - low), low, high - low)
    manners = qmc.scale(points[:, 1:], *zip(STRICTNESS, ERROR_RATE, strict=True))
    return {
        f"C{number}": {
            "caregiver.response_rate": round(float(rate), 3),
            "caregiver.strictness": round(float(strictness), 3),
            "caregiver.error_rate": round(float(errors), 3),
        }
        for number, (rate, (strictness, errors)) in enumerate(zip(rates, manners, strict=True), 1)
    }
