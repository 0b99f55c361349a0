"""The works that a paragraph can cite, in APA style. Asterisks mark italics."""

_WORKS = {
    "Gelman et al., 1996": (
        "Gelman, A., Meng, X.-L., & Stern, H. (1996). Posterior predictive assessment of model "
        "fitness via realized discrepancies. *Statistica Sinica, 6*(4), 733–760."
    ),
    "Green & Swets, 1966": (
        "Green, D. M., & Swets, J. A. (1966). *Signal detection theory and psychophysics*. Wiley."
    ),
    "Lee, 2008": (
        "Lee, M. D. (2008). BayesSDT: Software for Bayesian inference with signal detection "
        "theory. *Behavior Research Methods, 40*(2), 450–456. https://doi.org/10.3758/BRM.40.2.450"
    ),
    "Meng & Wong, 1996": (
        "Meng, X.-L., & Wong, W. H. (1996). Simulating ratios of normalizing constants via a "
        "simple identity: A theoretical exploration. *Statistica Sinica, 6*(4), 831–860."
    ),
    "Okamoto, n.d.": (
        "Okamoto, Y. (n.d.). *1AFC rating task for signal detection theory (SDT)* [Web page]."
    ),
    "Okamoto, 2005": (
        "Okamoto, Y. (2005). *Bayesian data analysis in SDT* [Paper presentation, in Japanese]. "
        "Annual meeting of the Behaviormetric Society of Japan."
    ),
    "Okamoto, 2006": (
        "Okamoto, Y. (2006). *Bayesian data analysis in SDT: Analysis of rating data by MCMC* "
        "[Paper presentation, in Japanese]. Annual meeting of the Behaviormetric Society of Japan."
    ),
    "Rouder & Lu, 2005": (
        "Rouder, J. N., & Lu, J. (2005). An introduction to Bayesian hierarchical models with an "
        "application in the theory of signal detection. *Psychonomic Bulletin & Review, 12*(4), "
        "573–604. https://doi.org/10.3758/BF03196750"
    ),
    "Shahbaba et al., 2014": (
        "Shahbaba, B., Lan, S., Johnson, W. O., & Neal, R. M. (2014). Split Hamiltonian Monte "
        "Carlo. *Statistics and Computing, 24*(3), 339–349. "
        "https://doi.org/10.1007/s11222-012-9373-1"
    ),
    "Vehtari et al., 2021": (
        "Vehtari, A., Gelman, A., Simpson, D., Carpenter, B., & Bürkner, P.-C. (2021). "
        "Rank-normalization, folding, and localization: An improved R̂ for assessing convergence of "
        "MCMC. *Bayesian Analysis, 16*(2), 667–718. https://doi.org/10.1214/20-BA1221"
    ),
}


def cited_in(text: str) -> tuple[str, ...]:
    """In the order of the list above, which is APA's."""
    return tuple(work for citation, work in _WORKS.items() if citation in text)
