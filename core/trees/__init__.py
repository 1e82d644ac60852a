"""Verdicts from ordered answers: rules, the sweep, held-out scores, chains, plans and the editing of trees."""
