"""What any study has: items, criteria, truths, judges and their judgments, whether or not there are trees."""
