"""Model panels: questions, opinions, voting rules and scores."""
