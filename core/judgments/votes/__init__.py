"""How many judges to ask, and how many must agree, before their answer is accepted unchecked."""
