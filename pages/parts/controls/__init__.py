"""Controls that choose or change a study."""
