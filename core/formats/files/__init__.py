"""The bottom floor: from a file's bytes to rows of cells, within the limits on what is read."""
