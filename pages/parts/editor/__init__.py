"""The editor of trees."""
