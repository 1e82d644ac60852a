"""Claim trees: the study, ensembling, validation and judge statistics."""
