"""Likelihoods and log densities."""
