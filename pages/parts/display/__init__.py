"""Charts, tables and links, as pages show them."""
