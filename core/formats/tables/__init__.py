"""The middle floor: the roles of a table's columns, its layout, and the study that it holds."""
