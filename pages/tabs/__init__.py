"""The larger tabs of the Models, Results, Reliability and Data pages."""
