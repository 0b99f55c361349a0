"""Runs once for each browser tab. Everything it imports is shared between users."""

from dashboard.page import Page

Page().template.servable(title="Bayesian SDT")
