"""What surrounds every page: access, the address, navigation, stored data, and text that stays text."""
