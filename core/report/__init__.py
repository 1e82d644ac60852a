"""Results as HTML: fragments that the pages show too, and whole reports. Every value is escaped."""
