"""The blind judging page. It is a server of its own, so that no other page is within a judge's reach."""
