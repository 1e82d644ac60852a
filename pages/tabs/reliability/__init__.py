"""The tabs of the Reliability page."""
