"""The fastest peer found for one rating table: NumPyro with a dense metric, fully compiled.

Run by itself, with two rows of counts, it makes one fit: the peer's time to a first result.
"""

import sys
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import numpyro
from jax.scipy.special import erfc
from numpyro import distributions
from numpyro.infer import MCMC, NUTS, init_to_uniform

jax.config.update("jax_enable_x64", True)


def compiled_sampler(counts: np.ndarray) -> Callable[[int], np.ndarray]:
    """Seed -> draws under the `vague` prior, shaped (parameter, chain, draw)."""
    # Each criterion is taken from the tail that the data put it in, so small cells do not cancel.
    upper = 1.0 * (counts.cumsum(1)[:, :-1] > counts.sum(1, keepdims=True) / 2)
    sign, edge = 2 * upper - 1, np.zeros((2, 1))
    base = np.diff(upper, prepend=0, append=1) + (counts == 0)
    ordered = distributions.constraints.ordered_vector

    def model() -> None:
        mu = numpyro.sample("mu", distributions.Normal(0, 10))
        sigma = numpyro.sample("sigma", distributions.Uniform(0, 5))
        k: Any = numpyro.sample("k", distributions.ImproperUniform(ordered, (), upper.shape[1:]))
        tail = -sign / 2 * erfc(sign * jnp.stack([k, (k - mu) / sigma]) / np.sqrt(2))
        cells = base + jnp.concatenate([tail, edge], 1) - jnp.concatenate([edge, tail], 1)
        numpyro.factor("counts", (counts * jnp.log(cells)).sum())

    @jax.jit
    def chain(key: Any) -> Any:
        nuts = NUTS(model, dense_mass=True, init_strategy=init_to_uniform(radius=0.5))
        mcmc = MCMC(nuts, num_warmup=1000, num_samples=1000, progress_bar=False)
        mcmc.run(key)
        draws = mcmc.get_samples()
        return jnp.vstack([draws["mu"], draws["sigma"], draws["k"].T])

    return lambda seed: np.stack([chain(jax.random.PRNGKey(4 * seed + i)) for i in range(4)], 1)


if __name__ == "__main__":
    print(compiled_sampler(np.array([row.split(",") for row in sys.argv[1:3]], float))(0).mean())
