"""The larger tabs, in a folder for each page."""
