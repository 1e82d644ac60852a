"""The tabs of the Errors page."""
