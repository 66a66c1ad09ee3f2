"""Termhood from counts alone. A correction is applied by passing stability × the general count."""

import numpy as np
import scipy

# A word that the general corpus lacks counts as seen half a time.
FEWEST_GENERAL = 0.5


def weirdness(domain: np.ndarray, general: np.ndarray, domain_size: int, general_size: int) -> np.ndarray:
    return (domain / domain_size) / (np.maximum(general, FEWEST_GENERAL) / general_size)


def keyness(domain: np.ndarray, general: np.ndarray, domain_size: int, general_size: int) -> np.ndarray:
    """The log-likelihood ratio G² of the two counts, negative where the domain has the lower rate."""
    rate = (domain + general) / (domain_size + general_size)
    ratio = 2 * (
        scipy.special.rel_entr(domain, rate * domain_size)
        + scipy.special.rel_entr(general, rate * general_size)
    )
    return np.copysign(ratio, domain / domain_size - general / general_size)
