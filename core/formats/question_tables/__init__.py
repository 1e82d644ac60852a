"""The middle floor, for tables of questions and of opinions on them."""
